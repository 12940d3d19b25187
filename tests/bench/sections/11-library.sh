# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of the same code in a shared library, under an uninstrumented program.

measure() {
    record_instructions library gcov-edges-shared edges-shared gcov-shared pgo-shared

    local what="extra instructions, as a share of libgcov's"
    record_goal "Shared library, edges: $what" 1 "$(share_of library edges-shared gcov-edges-shared)"
    record_goal "Shared library, PGO: $what" 1 "$(share_of library pgo-shared gcov-shared)"
}
