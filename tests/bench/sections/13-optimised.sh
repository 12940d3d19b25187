# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of the program that -fprofile-use builds from a --fast profile, and from libgcov's.

measure() {
    build_variants gcov-pgo fast-pgo
    record_instructions optimised gcov-use fast-use
    record_goal "Program built from a --fast profile: instructions, relative to libgcov's" 1.01 \
        "$(mean_of optimised fast-use) / $(mean_of optimised gcov-use)"
}
