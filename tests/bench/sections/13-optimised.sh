# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of the program that -fprofile-use builds from our profiles, and from libgcov's.

measure() {
    record_instructions optimised gcov-use pgo-use fast-use
}
