# SPDX-License-Identifier: GPL-3.0-or-later
# Instructions on one thread at -O2. VARIANTS narrows it to some rows, for tuning.

measure() {
    if [[ ${VARIANTS-} ]]; then
        # shellcheck disable=SC2086 # A list of words.
        record_instructions instructions $VARIANTS
        return
    fi
    record_instructions instructions gcov-edges edges gcov-pgo clang-pgo pgo fast-pgo
}
