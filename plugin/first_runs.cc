/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/first_runs.h"

#include "plugin/markers.h"
#include "plugin/trees.h"

namespace arctally {

/* In this order of blocks, only the last marker that was kept for a function can dominate the next.
 */
void drop_repeated_first_runs(function *fun)
{
    std::vector<gimple *> first_runs;
    for (gimple *statement : statements_of(fun))
        if (is_marker(statement) && read_marker(statement).what == operation::first_run)
            first_runs.push_back(statement);
    if (first_runs.size() < 2)
        return;
    free_dominance_info(CDI_DOMINATORS);
    calculate_dominance_info(CDI_DOMINATORS);
    std::stable_sort(first_runs.begin(), first_runs.end(), [](gimple *a, gimple *b) {
        return bb_dom_dfs_in(CDI_DOMINATORS, gimple_bb(a)) <
               bb_dom_dfs_in(CDI_DOMINATORS, gimple_bb(b));
    });

    std::map<std::pair<uint64_t, uint32_t>, basic_block> last_kept;
    for (gimple *statement : first_runs) {
        marker marked = read_marker(statement);
        basic_block &kept = last_kept[{marked.counter.object, marked.counter.word}];
        if (kept && dominated_by_p(CDI_DOMINATORS, gimple_bb(statement), kept)) {
            marked.what = operation::count;
            gimple_stmt_iterator at = gsi_for_stmt(statement);
            gsi_replace(&at, build_marker(marked), false);
        } else {
            kept = gimple_bb(statement);
        }
    }
}

} // namespace arctally
