# SPDX-License-Identifier: GPL-3.0-or-later
# Measures nothing: builds the workloads in every way, or in those of VARIANTS, and objdump.
# Most of a first run goes into this, and it does not need an idle machine.

measure() {
    local names
    read -ra names <<<"${VARIANTS:-${!COMMAND[*]}}"
    build_variants "${names[@]}"
    [[ ${VARIANTS-} ]] || build_objdump plain gcov-pgo pgo clang clang-pgo
}
