# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions of builds that are optimised by one profile and count the next, three in a row; and of
# builds that only use the first profile or the last.

measure() {
    record_instructions always-on always-on-1 always-on-2 always-on-3 first-use last-use
}
