# SPDX-License-Identifier: GPL-3.0-or-later
# Wall time on one thread.

relative() { # VARIANT PEER
    echo "$(mean_of one-thread "$1") / $(mean_of one-thread "$2")"
}

measure() {
    record_times one-thread 1 21 gcov-edges edges fast-edges gcov-pgo clang-pgo pgo fast-pgo
    record_goal "Edges, one thread: time, relative to libgcov's" 1 "$(relative edges gcov-edges)"
    record_goal "PGO, one thread: time, relative to libgcov's" 1 "$(relative pgo gcov-pgo)"
    record_goal "PGO, one thread: slowdown, relative to clang's" 1 "$(relative pgo clang-pgo)"
}
