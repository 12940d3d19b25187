# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of the same code in a shared library, under an uninstrumented program.

measure() {
    record_instructions library gcov-shared pgo-shared
    record_goal "Shared library: extra instructions, as a share of libgcov's" 1 \
        "$(share_of library pgo-shared gcov-shared)"
}
