/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/barriers.h"

#include "plugin/markers.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

const char returns_attribute[] = "arctally returns";

/* The function whose body will run, or one that the language says is the same; else null. */
cgraph_node *known_callee(function *fun, const gimple *statement)
{
    tree decl = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    cgraph_node *node = decl ? cgraph_node::get(decl) : nullptr;
    if (!node)
        return nullptr;
    availability available;
    node = node->ultimate_alias_target(&available, cgraph_node::get(fun->decl));
    return available >= AVAIL_AVAILABLE ? node : nullptr;
}

/* These are declared not to throw, like the builtins that do return. */
bool leaves_process(tree builtin)
{
    if (DECL_BUILT_IN_CLASS(builtin) != BUILT_IN_NORMAL)
        return false;
    const char *name = name_of(builtin);
    name += starts_with(name, "__builtin_") ? strlen("__builtin_") : 0;
    return strcmp(name, "fork") == 0 || starts_with(name, "exec") || starts_with(name, "GOMP_") ||
           starts_with(name, "GOACC_");
}

bool call_is_barrier(function *fun, gcall *call)
{
    const int flags = gimple_call_flags(call);
    if (gimple_call_builtin_p(call, BUILT_IN_UNREACHABLE))
        return false;
    if (flags & (ECF_NORETURN | ECF_RETURNS_TWICE))
        return true;
    const cgraph_node *callee = known_callee(fun, call);
    if (callee && has_attribute(callee->decl, returns_attribute))
        return false;
    if (stmt_could_throw_p(fun, call))
        return true;
    if (gimple_call_internal_p(call))
        return false;
    tree decl = gimple_call_fndecl(call);
    if (decl && fndecl_built_in_p(decl) && (flags & ECF_NOTHROW))
        return leaves_process(decl);
    return !(flags & (ECF_CONST | ECF_PURE)) || (flags & ECF_LOOPING_CONST_OR_PURE);
}

/* Adds to `reached` all from which `start` can be reached. */
void reach_backwards(basic_block start, std::vector<bool> &reached)
{
    std::vector<basic_block> pending = {start};
    reached[start->index] = true;
    while (!pending.empty()) {
        basic_block block = pending.back();
        pending.pop_back();
        for (edge in : block->preds) {
            if (!reached[in->src->index]) {
                reached[in->src->index] = true;
                pending.push_back(in->src);
            }
        }
    }
}

/* Whether `caller` returns if all that it calls does. Each callee's list gets the caller. */
bool may_always_return(cgraph_node *caller,
                       std::unordered_map<cgraph_node *, std::vector<cgraph_node *>> &callers)
{
    function *fun = DECL_STRUCT_FUNCTION(caller->decl);
    if (!fun || !fun->cfg || TREE_THIS_VOLATILE(caller->decl) || fun->has_nonlocal_label)
        return false;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        for (gimple *statement : statements_of(block)) {
            /* An exception goes on only if a callee threw one. */
            if (gimple_code(statement) == GIMPLE_RESX || !is_barrier(fun, statement))
                continue;
            cgraph_node *callee = known_callee(fun, statement);
            if (!callee || !callee->has_gimple_body_p() ||
                (gimple_call_flags(statement) & ECF_RETURNS_TWICE))
                return false;
            callers[callee].push_back(caller);
        }
    }
    return endless_blocks(fun).empty();
}

} // namespace

bool is_barrier(function *fun, gimple *statement)
{
    if (gcall *call = dyn_cast<gcall *>(statement))
        return call_is_barrier(fun, call);
    if (const gasm *code = dyn_cast<gasm *>(statement))
        return gimple_asm_volatile_p(code) && *gimple_asm_string(code) && !is_marker(code);
    return stmt_could_throw_p(fun, statement);
}

std::vector<basic_block> endless_blocks(function *fun)
{
    std::vector<bool> ends(last_basic_block_for_fn(fun));
    std::vector<basic_block> endless;
    basic_block block;
    FOR_ALL_BB_FN(block, fun)
        if (EDGE_COUNT(block->succs) == 0)
            reach_backwards(block, ends);
    std::vector<bool> passed(ends.size());
    FOR_EACH_BB_FN(block, fun) {
        if (ends[block->index])
            continue;
        basic_block inside = block;
        for (; !passed[inside->index]; inside = EDGE_SUCC(inside, 0)->dest)
            passed[inside->index] = true;
        endless.push_back(inside);
        reach_backwards(inside, ends);
    }
    return endless;
}

/* Starts from the guess that all do, so that recursion is no obstacle. */
void find_returning_functions()
{
    std::unordered_map<cgraph_node *, std::vector<cgraph_node *>> callers;
    std::set<cgraph_node *> doubted;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        if (!may_always_return(node, callers))
            doubted.insert(node);
    for (std::vector<cgraph_node *> pending(doubted.begin(), doubted.end()); !pending.empty();) {
        cgraph_node *callee = pending.back();
        pending.pop_back();
        for (cgraph_node *caller : callers[callee])
            if (doubted.insert(caller).second)
                pending.push_back(caller);
    }
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        if (!doubted.count(node))
            add_attribute(node->decl, returns_attribute, {});
}

void note_always_returns(function *fun)
{
    if (!has_attribute(fun->decl, returns_attribute))
        add_attribute(fun->decl, returns_attribute, {});
}

} // namespace arctally
