# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of an unoptimised coverage build.

measure() {
    record_instructions coverage gcov-debug edges-debug
}
