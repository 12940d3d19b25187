/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/barriers.h"

#include "plugin/calls.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

const char returns_attribute[] = "arctally returns";

/* Whether a builtin may fork, exec or run the program's own code. Its flags do not tell. */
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

/* Whether `caller` returns if all that it calls does. */
bool may_always_return(cgraph_node *caller, std::vector<cgraph_node *> &callees)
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
            callees.push_back(callee);
        }
    }
    return flag_test_coverage ? !has_loops(fun) : endless_blocks(fun).empty();
}

} // namespace

bool is_barrier(function *fun, gimple *statement)
{
    if (gcall *call = dyn_cast<gcall *>(statement))
        return call_is_barrier(fun, call);
    if (const gasm *code = dyn_cast<gasm *>(statement))
        return gimple_asm_volatile_p(code) && *gimple_asm_string(code);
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

bool has_loops(function *fun)
{
    return number_of_loops(fun) > 1;
}

void find_returning_functions()
{
    for (cgraph_node *node : functions_with_property(may_always_return, !flag_test_coverage))
        add_attribute(node->decl, returns_attribute, {});
}

void note_always_returns(function *fun)
{
    if (!has_attribute(fun->decl, returns_attribute))
        add_attribute(fun->decl, returns_attribute, {});
}

} // namespace arctally
