# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of an unoptimised coverage build.

measure() {
    record_instructions coverage gcov-debug edges-debug
    record_goal "-O0 --coverage: extra instructions, as a share of libgcov's" 0.50 \
        "$(share_of coverage edges-debug gcov-debug)"
}
