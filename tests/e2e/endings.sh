# SPDX-License-Identifier: GPL-3.0-or-later
# However a process ends, its counts are exact and it behaves as it does uninstrumented.

# shellcheck source=tests/e2e/life.bash
source "$ROOT/tests/e2e/life.bash"

compile_each=$FULL
time_limit 600

for program in exits crashes children view requests; do
    define_test "${program}_direct" play_all "$program" direct
    define_test "${program}_spool" play_all "$program" spool
done
