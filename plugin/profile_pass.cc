/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/profile_pass.h"

namespace arctally {
namespace {

struct profile_pass_state {
    void (*set_function)(tree); /* GCC's own hooks. */
    basic_block (*split_block)(basic_block, void *);
    tree function; /* That the pass is working on, or null. */
    std::vector<void (*)(tree)> listeners;
} profile_state;

void tell_listeners()
{
    tree decl = std::exchange(profile_state.function, nullptr);
    for (const auto listener : profile_state.listeners)
        listener(decl);
}

void on_function_change(tree decl)
{
    const bool is_profiling = current_pass && current_pass->type == SIMPLE_IPA_PASS &&
                              current_pass->name && strcmp(current_pass->name, "profile") == 0;
    if (is_profiling && profile_state.function && profile_state.function != decl)
        tell_listeners();
    profile_state.function = is_profiling ? decl : NULL_TREE;
    profile_state.set_function(decl);
}

/* Once it has read a function's counts, the pass splits a block only to optimise by values. */
basic_block on_block_split(basic_block block, void *after)
{
    if (profile_state.function && profile_status_for_fn(cfun) == PROFILE_READ)
        tell_listeners();
    return profile_state.split_block(block, after);
}

} // namespace

void after_instrumenting(void (*listener)(tree decl))
{
    if (profile_state.listeners.empty()) {
        profile_state.set_function =
            std::exchange(targetm.set_current_function, on_function_change);
        profile_state.split_block = std::exchange(gimple_cfg_hooks.split_block, on_block_split);
    }
    profile_state.listeners.push_back(listener);
}

} // namespace arctally
