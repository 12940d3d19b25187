# SPDX-License-Identifier: GPL-3.0-or-later
# Flags that change which instructions, registers or passes the plugin can rely on.

source "$ROOT/tests/e2e/oracle.bash"

# Which object counts a call to an inline function is up to the inliner.
compare_with() { # TEST PROGRAM FLAG...
    local filter=everything
    [[ $2 != inline ]] || filter=by_function
    define_test "$1" compare_runs "$filter" "${@:2}" -fprofile-generate
}

compare_with compare_debug values -O2 -g -fcompare-debug
compare_with no_loop_passes loops -O2 -fno-tree-loop-optimize -fno-guess-branch-probability -ftrapv
compare_with parallel_loops loops -O2 -ftree-parallelize-loops=2
compare_with many_partitions inline -O2 -flto -flto-partition=max -ffat-lto-objects
compare_with source_order inline -Os -fno-toplevel-reorder -fkeep-inline-functions
compare_with function_hooks goto -O2 -finstrument-functions

if [[ $(uname -m) == x86_64 ]]; then
    compare_with intel_syntax attributes -O2 -masm=intel
    compare_with intel_syntax_throwing exceptions -O2 -fnon-call-exceptions -masm=intel -fPIC
    compare_with large_model values -O2 -mcmodel=large
    compare_with fixed_address values -O2 -fno-pie -no-pie -fcf-protection
    compare_with gprof values -O2 -pg -mfentry
    compare_with split_stack values -O2 -fsplit-stack
    compare_with hardened values -O2 -mforce-drap -mstackrealign -fstack-clash-protection \
        -fzero-call-used-regs=all
    compare_with vectorised loops -Ofast -march=native -funroll-loops
fi
