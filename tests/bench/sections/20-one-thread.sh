# SPDX-License-Identifier: GPL-3.0-or-later
# Wall time on one thread.

measure() {
    record_times one-thread 1 21 gcov-edges edges gcov-pgo clang-pgo pgo fast-pgo \
        always-on-1
}
