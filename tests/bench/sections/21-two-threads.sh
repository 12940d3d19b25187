# SPDX-License-Identifier: GPL-3.0-or-later
# Wall time of two threads that each do the whole work. The peers are exact only when atomic.

measure() {
    record_times two-threads 2 9 gcov-pgo gcov-atomic clang-pgo clang-atomic pgo fast-pgo
}
