# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of the same code in a shared library, under an uninstrumented program.

measure() {
    record_instructions library gcov-edges-shared edges-shared gcov-shared pgo-shared
}
