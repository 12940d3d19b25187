# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions on one thread at -O2. VARIANTS narrows it to some rows, for tuning.

measure() {
    if [[ ${VARIANTS-} ]]; then
        # shellcheck disable=SC2086 # A list of words.
        record_instructions instructions $VARIANTS
        return
    fi
    record_instructions instructions gcov-edges edges fast-edges gcov-pgo clang-pgo pgo fast-pgo

    local what="extra instructions, as a share of libgcov's"
    record_goal "Edges: $what" 0.65 "$(share_of instructions edges gcov-edges)"
    record_goal "Edges, --fast: $what" 0.45 "$(share_of instructions fast-edges gcov-edges)"
    record_goal "PGO: $what" 0.60 "$(share_of instructions pgo gcov-pgo)"
    record_goal "PGO, --fast: $what" 0.33 "$(share_of instructions fast-pgo gcov-pgo)"
}
