/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/costs.h"

#include "plugin/barriers.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

const double turns_per_loop = 8;

/* A loop known to be this long is meant to be interrupted, so its counts must be in memory. */
const unsigned lifelong_turns = 1U << 30;

/* With no guesses from GCC: all ways out of a block are alike, except that loops are seldom left.
 */
double weight_of(edge way)
{
    if (way->flags & EDGE_EH || EDGE_COUNT(way->dest->succs) == 0)
        return 1 / (turns_per_loop * turns_per_loop);
    const bool leaves_loop = current_loops && loop_exit_edge_p(way->src->loop_father, way);
    return leaves_loop ? 1 / (turns_per_loop - 1) : 1;
}

bool stays_inside(function *fun, basic_block block)
{
    for (gimple *statement : statements_of(block)) {
        const gcall *call = dyn_cast<gcall *>(statement);
        const bool is_real_call = call && !gimple_call_internal_p(call) &&
                                  !(gimple_call_flags(call) & ECF_CONST) &&
                                  !gimple_inexpensive_call_p(as_a<gcall *>(statement));
        /* The clobber that starts an object's life is volatile in form only. */
        const bool is_volatile = gimple_has_volatile_ops(statement) && !gimple_clobber_p(statement);
        if (is_real_call || is_volatile || is_barrier(fun, statement))
            return false;
    }
    return !has_abnormal_or_eh_outgoing_edge_p(block) && !bb_has_abnormal_pred(block);
}

bool is_tight(function *fun, class loop *candidate)
{
    edge exit = candidate->inner || !loop_outer(candidate) ? nullptr : single_exit(candidate);
    if (!exit)
        return false;
    basic_block *body = get_loop_body(candidate);
    const bool is_closed = std::all_of(body, body + candidate->num_nodes,
                                       [&](basic_block block) { return stays_inside(fun, block); });
    free(body);
    tree_niter_desc turns;
    if (!is_closed || !number_of_iterations_exit_assumptions(candidate, exit, &turns, nullptr))
        return false;
    return TREE_CODE(turns.niter) != INTEGER_CST ||
           compare_tree_int(turns.niter, lifelong_turns) < 0;
}

} // namespace

frequencies::frequencies(function *fun) : blocks(last_basic_block_for_fn(fun), 1)
{
    const profile_count entry = ENTRY_BLOCK_PTR_FOR_FN(fun)->count;
    from_gcc = profile_status_for_fn(fun) != PROFILE_ABSENT && entry.nonzero_p();
    if (!from_gcc) {
        guess(fun);
        return;
    }
    basic_block block;
    FOR_EACH_BB_FN(block, fun)
        if (block->count.initialized_p())
            blocks[block->index] = block->count.to_sreal_scale(entry).to_double();
}

double frequencies::of(edge way) const
{
    if (single_succ_p(way->src))
        return of(way->src);
    if (single_pred_p(way->dest) && way->dest->index != EXIT_BLOCK)
        return of(way->dest);
    if (from_gcc && way->probability.initialized_p())
        return of(way->src) * way->probability.to_sreal().to_double();
    return of(way->src) * weight_of(way) / EDGE_COUNT(way->src->succs);
}

void frequencies::guess(function *fun)
{
    std::vector<int> order(n_basic_blocks_for_fn(fun));
    order.resize(pre_and_rev_post_order_compute_fn(fun, nullptr, order.data(), false));
    std::vector<double> arriving(blocks.size());
    arriving[single_succ(ENTRY_BLOCK_PTR_FOR_FN(fun))->index] = 1;
    for (const int index : order) {
        basic_block block = BASIC_BLOCK_FOR_FN(fun, index);
        const bool is_header = current_loops && block->loop_father->header == block;
        blocks[index] = arriving[index] * (is_header ? turns_per_loop : 1);
        double all = 0;
        for (edge out : block->succs)
            all += weight_of(out);
        for (edge out : block->succs)
            arriving[out->dest->index] += blocks[index] * weight_of(out) / all;
    }
}

tight_loops::tight_loops(function *fun, bool search)
    : searched(search && current_loops && number_of_loops(fun) > 1)
{
    if (!searched)
        return;
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    for (class loop *candidate : *get_loops(fun))
        if (candidate && is_tight(fun, candidate))
            found[candidate] = {candidate->header, loop_preheader_edge(candidate),
                                single_exit(candidate)};
    scev_finalize();
}

tight_loops::~tight_loops()
{
    if (searched)
        loop_optimizer_finalize();
}

const tight_loop *tight_loops::around(basic_block block) const
{
    const auto entry = found.find(block->loop_father);
    return entry == found.end() ? nullptr : &entry->second;
}

} // namespace arctally
