/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/handover.h"

#include "plugin/trees.h"

namespace arctally {
namespace {

const char counted_attribute[] = "arctally counted";
const char receiver_attribute[] = "arctally receives";

/* GCC makes calls of its own to memset and the like, by name, and a local function may have it. */
bool has_library_name(cgraph_node *node)
{
    static std::set<std::string> builtins;
    if (builtins.empty())
        for (int code = BUILT_IN_NONE + 1; code < END_BUILTINS; code++)
            if (tree builtin = builtin_decl_explicit(built_in_function(code)))
                builtins.insert(name_of(builtin));
    const char *name = targetm.strip_name_encoding(node->asm_name());
    return starts_with(name, "__") || starts_with(name, "_Unwind_") ||
           builtins.count(std::string("__builtin_") + name);
}

/* A debugger's call would not pass the shard, so unoptimised functions keep their convention. */
bool may_receive(cgraph_node *node)
{
    if (!node->local || !node->can_change_signature || node->inlined_to ||
        node->used_from_other_partition || node->in_other_partition || node->has_aliases_p() ||
        node->simd_clones || DECL_STATIC_CHAIN(node->decl) || !opt_for_fn(node->decl, optimize) ||
        !has_attribute(node->decl, counted_attribute) || has_library_name(node))
        return false;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (call->caller->thunk || has_attribute(call->caller->decl, "naked"))
            return false;
    return true;
}

/* Marks the functions that will be handed their shard, and returns whether there are any. It runs
 * before the first function is compiled, since that changes the call graph. Code for tracers and
 * live patches may overwrite the chain's register, so such builds have none. */
bool choose_receivers()
{
    bool any = false;
    if (!flag_shlib || !has_x86_64_assembly() || profile_flag || flag_live_patching ||
        flag_patchable_function_entry)
        return any;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        if (may_receive(node)) {
            add_attribute(node->decl, receiver_attribute, {});
            DECL_STATIC_CHAIN(node->decl) = 1;
            any = true;
        }
    }
    return any;
}

bool has_receivers()
{
    static const bool any = choose_receivers();
    return any;
}

bool is_receiver(tree function)
{
    return has_receivers() && function && DECL_STATIC_CHAIN(function) &&
           has_attribute(function, receiver_attribute);
}

} // namespace

void note_counted(tree function)
{
    if (flag_shlib)
        add_attribute(function, counted_attribute, {});
}

std::vector<gcall *> calls_awaiting_shard(function *fun)
{
    std::vector<gcall *> calls;
    if (!has_receivers())
        return calls;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        for (gimple *statement : statements_of(block)) {
            gcall *call = dyn_cast<gcall *>(statement);
            if (call && !gimple_call_chain(call) && is_receiver(gimple_call_fndecl(call)))
                calls.push_back(call);
        }
    }
    return calls;
}

tree received_shard(function *fun)
{
    if (!is_receiver(fun->decl))
        return NULL_TREE;
    tree &chain = fun->static_chain_decl;
    if (!chain) {
        chain = build_decl(DECL_SOURCE_LOCATION(fun->decl), PARM_DECL, nullptr, ptr_type_node);
        DECL_ARTIFICIAL(chain) = DECL_IGNORED_P(chain) = TREE_USED(chain) = 1;
        DECL_CONTEXT(chain) = fun->decl;
        DECL_ARG_TYPE(chain) = ptr_type_node;
    }
    return get_or_create_ssa_default_def(fun, chain);
}

void conceal_received_shard(function *fun)
{
    if (is_receiver(fun->decl))
        fun->static_chain_decl = NULL_TREE;
}

} // namespace arctally
