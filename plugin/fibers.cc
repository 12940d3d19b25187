/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/fibers.h"

#include "plugin/calls.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

const char keeps_thread_attribute[] = "arctally keeps thread";

/* A switch of stacks is written in assembly, so some call or asm stands for it. A leaf, such as
 * most of libc's functions, runs none of the program's code, and so no scheduler. */
bool may_change_thread(function *fun, const gimple *statement)
{
    if (const gasm *code = dyn_cast<const gasm *>(statement))
        return gimple_asm_clobbers_memory_p(code) && *gimple_asm_string(code) &&
               gimple_asm_volatile_p(code);
    if (!is_gimple_call(statement) || gimple_call_internal_p(statement))
        return false;
    const int flags = gimple_call_flags(statement);
    if (flags & ECF_RETURNS_TWICE || gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER))
        return true;
    tree decl = gimple_call_fndecl(statement);
    if (flags & (ECF_LEAF | ECF_CONST | ECF_PURE) ||
        (decl && (DECL_IS_OPERATOR_NEW_P(decl) || DECL_IS_OPERATOR_DELETE_P(decl))))
        return false;
    const cgraph_node *callee = known_callee(fun, statement);
    decl = callee ? callee->decl : decl;
    return !decl || !has_attribute(decl, keeps_thread_attribute);
}

/* A longjmp arrives at the call to setjmp, and so needs no landing of its own. */
bool is_landing(basic_block block)
{
    const gimple *first = gsi_stmt(gsi_start_bb(block));
    const glabel *label = first ? dyn_cast<const glabel *>(first) : nullptr;
    return bb_has_eh_pred(block) || (label && DECL_NONLOCAL(gimple_label_label(label)));
}

/* Calls on the way to a throw or a longjmp do not matter, since every landing looks again. */
bool may_keep_thread(cgraph_node *caller, std::vector<cgraph_node *> &callees)
{
    function *fun = DECL_STRUCT_FUNCTION(caller->decl);
    if (!fun || !fun->cfg || caller->get_availability() < AVAIL_AVAILABLE ||
        has_attribute(caller->decl, "naked"))
        return false;
    std::vector<bool> returns(last_basic_block_for_fn(fun));
    reach_backwards(EXIT_BLOCK_PTR_FOR_FN(fun), returns);
    for (const gimple *statement : statements_of(fun)) {
        basic_block block = gimple_bb(statement);
        if (!returns[block->index])
            continue;
        if (is_landing(block))
            return false;
        if (!may_change_thread(fun, statement))
            continue;
        cgraph_node *callee = known_callee(fun, statement);
        if (!callee || !callee->has_gimple_body_p())
            return false;
        callees.push_back(callee);
    }
    return true;
}

/* Works out, as for a variable, where the shard is live: a use lies ahead, before any lookup. */
class lookup_finder {
public:
    lookup_finder(function *owner, const std::set<gimple *> &all_uses)
        : fun(owner), uses(all_uses), live_in(last_basic_block_for_fn(owner))
    {
    }

    shard_lookups find()
    {
        std::vector<basic_block> pending;
        basic_block block;
        FOR_EACH_BB_FN(block, fun)
            pending.push_back(block);
        while (!pending.empty()) {
            block = pending.back();
            pending.pop_back();
            if (live_in[block->index] || !scan(block, nullptr))
                continue;
            live_in[block->index] = true;
            for (edge in : block->preds)
                if (in->src->index != ENTRY_BLOCK)
                    pending.push_back(in->src);
        }

        shard_lookups found;
        FOR_EACH_BB_FN(block, fun)
            if (scan(block, &found) && is_landing(block))
                found.at_landings.push_back(block);
        found.at_entry = live_in[single_succ(ENTRY_BLOCK_PTR_FOR_FN(fun))->index];
        return found;
    }

private:
    bool is_live_on(edge way) const { return live_in[way->dest->index] && !is_landing(way->dest); }

    /* Goes backwards, and returns whether the shard is live at the block's start. */
    bool scan(basic_block block, shard_lookups *found) const
    {
        bool is_live = false;
        for (edge out : block->succs)
            is_live |= is_live_on(out);
        const std::vector<gimple *> statements = statements_of(block);
        for (auto next = statements.rbegin(); next != statements.rend(); ++next) {
            if (is_live && may_change_thread(fun, *next)) {
                if (found)
                    add_lookups_after(*next, *found);
                is_live = false;
            }
            is_live |= uses.count(*next) != 0;
        }
        return is_live;
    }

    void add_lookups_after(gimple *statement, shard_lookups &found) const
    {
        if (!stmt_ends_bb_p(statement)) {
            found.after_calls.push_back(statement);
            return;
        }
        for (edge out : gimple_bb(statement)->succs)
            if (is_live_on(out))
                found.on_edges.push_back(out);
    }

    function *fun;
    const std::set<gimple *> &uses;
    std::vector<bool> live_in;
};

} // namespace

void find_thread_keeping_functions()
{
    for (cgraph_node *node : functions_with_property(may_keep_thread, true))
        add_attribute(node->decl, keeps_thread_attribute, {});
}

shard_lookups find_shard_lookups(function *fun, const std::set<gimple *> &uses)
{
    return lookup_finder(fun, uses).find();
}

} // namespace arctally
