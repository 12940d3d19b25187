# SPDX-License-Identifier: GPL-3.0-or-later
# Random sequences of runs, copies, cleans and merges, beside a model. `make check-merge-model` plays
# many more.

for seed in 1 2; do
    define_test "seeds_from_${seed}0" "$ROOT/tests/harness/merge_model.py" 60 "$seed"{0..3}
done
