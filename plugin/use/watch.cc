/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/watch.h"

#include "plugin/profile_pass.h"
#include "plugin/use/block_hash.h"

namespace arctally {
namespace {

struct pass_watch {
    int (*split_at_calls)(sbitmap);
    void (*finished)(watched_function &);

    /* The function that the pass is in. Its blocks get their final numbers only later. */
    watched_function function;
    std::vector<std::pair<basic_block, uint32_t>> signatures;
    std::vector<std::pair<uint32_t, gimple *>> sites;
};

pass_watch *watch;

void note_value_sites()
{
    histogram_values values;
    gimple_find_values_to_profile(&values);
    for (histogram_value value : values) {
        /* The kinds of histogram are in the order of the kinds of counter, after the arcs. */
        if (value->type != HIST_TYPE_TIME_PROFILE)
            watch->sites.emplace_back(COUNTER_INTERVAL + value->type, value->hvalue.stmt);
        free(value);
    }
    values.release();
}

int on_split_at_calls(sbitmap blocks)
{
    const int splits = watch->split_at_calls(blocks);
    if (current_pass->type != SIMPLE_IPA_PASS)
        return splits;
    watch->function.decl = current_function_decl;
    watch->function.ident = param_profile_func_internal_id
                                ? current_function_funcdef_no + 1
                                : cgraph_node::get(current_function_decl)->profile_id;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        watch->signatures.emplace_back(block, signature_of_block(block));
    note_value_sites();
    return splits;
}

void finish_watched_function(tree decl)
{
    if (watch->function.decl != decl)
        return;
    watched_function function = std::move(watch->function);
    watch->function = {};
    function.signatures.resize(GRAPH_EXIT + 1);
    for (const auto &hashed : watch->signatures) {
        const size_t number = hashed.first->index;
        function.signatures.resize(std::max(function.signatures.size(), number + 1));
        function.signatures[number] = hashed.second;
    }
    for (uint32_t kind = COUNTER_INTERVAL; kind <= COUNTER_IOR; kind++)
        for (const auto &site : watch->sites)
            if (site.first == kind && gimple_bb(site.second))
                function.sites.push_back(
                    {kind, uint32_t(gimple_bb(site.second)->index), {}, 0, nullptr});
    watch->signatures.clear();
    watch->sites.clear();
    watch->finished(function);
}

} // namespace

void watch_profile_pass(void (*finished)(watched_function &function))
{
    if (!watch) {
        watch = new pass_watch();
        watch->split_at_calls = gimple_cfg_hooks.flow_call_edges_add;
        gimple_cfg_hooks.flow_call_edges_add = on_split_at_calls;
        after_instrumenting(finish_watched_function);
    }
    watch->finished = finished;
}

bool is_shared_function(tree decl)
{
    return DECL_EXTERNAL(decl) || (TREE_PUBLIC(decl) && (DECL_COMDAT(decl) || DECL_ONE_ONLY(decl)));
}

} // namespace arctally
