/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/rehearsal.h"

#include "plugin/notes_file.h"
#include "plugin/use/block_hash.h"
#include "plugin/use/watch.h"

namespace arctally {
namespace {

/* What the notes do not say of a function. */
struct sighting {
    cgraph_node *node;
    current_function function;
    std::map<std::pair<uint32_t, uint32_t>, double> probabilities; /* By an arc's ends. */
    std::vector<std::pair<uint32_t, cgraph_node *>> calls;
};

std::vector<sighting> *sightings;

current_function describe_declaration(tree decl)
{
    current_function function;
    function.name = linkage_name(decl);
    const char *file = DECL_SOURCE_FILE(decl);
    const bool is_included = file && strcmp(lbasename(file), lbasename(main_input_filename)) != 0;
    function.flags =
        portable_linkage_flags(TREE_PUBLIC(decl), is_shared_function(decl), is_included);
    function.is_address_taken = cgraph_node::get(decl)->address_taken;
    function.is_in_system_header = DECL_IN_SYSTEM_HEADER(decl);
    return function;
}

void look_at_block(basic_block block, profile_count entry_count, sighting &seen)
{
    block_estimate &estimate = seen.function.estimates[block->index];
    estimate.frequency = block->count.to_sreal_scale(entry_count).to_double();
    if (block->loop_father) {
        estimate.loop_header = block->loop_father->header ? block->loop_father->header->index : 0;
        estimate.loop_depth = loop_depth(block->loop_father);
    }
    edge way;
    edge_iterator ways;
    FOR_EACH_EDGE(way, ways, block->succs)
    seen.probabilities[{block->index, way->dest->index}] =
        way->probability.initialized_p()
            ? double(way->probability.to_reg_br_prob_base()) / REG_BR_PROB_BASE
            : 1.0 / EDGE_COUNT(block->succs);
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        tree callee = is_gimple_call(gsi_stmt(at)) ? gimple_call_fndecl(gsi_stmt(at)) : NULL_TREE;
        if (cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr)
            seen.calls.emplace_back(block->index, node->ultimate_alias_target());
    }
}

void look_at_function(watched_function &watched)
{
    function *fun = DECL_STRUCT_FUNCTION(watched.decl);
    sighting seen = {cgraph_node::get(watched.decl), describe_declaration(watched.decl), {}, {}};
    seen.function.ident = watched.ident;
    seen.function.signatures = std::move(watched.signatures);
    seen.function.sites = std::move(watched.sites);
    seen.function.estimates.resize(last_basic_block_for_fn(fun));
    basic_block block;
    FOR_ALL_BB_FN(block, fun)
        look_at_block(block, ENTRY_BLOCK_PTR_FOR_FN(fun)->count, seen);
    sightings->push_back(std::move(seen));
}

void run_without_counts(opt_pass *profile_pass, const std::string &notes_path)
{
    turn_off_instrumentation();
    flag_profile_values = 0;
    flag_branch_probabilities = 0;
    flag_compare_debug = 0;
    silence_notes_warning();

    /* The flag makes GCC open the file. While it is on, the pass would leave some functions out. */
    flag_test_coverage = 1;
    profile_note_location = notes_path.c_str();
    coverage_init(notes_path.c_str());
    have_gcc_open_notes();
    flag_test_coverage = 0;

    watch_profile_pass(look_at_function);
    current_pass = profile_pass;
    profile_pass->execute(nullptr);
    gcov_close();
}

void add_graph(sighting &seen, noted_function &noted)
{
    current_function &function = seen.function;
    function.lineno_checksum = noted.head.lineno_checksum;
    function.cfg_checksum = noted.head.cfg_checksum;
    function.signatures.resize(noted.block_count);
    function.estimates.resize(noted.block_count);
    function.arcs = std::move(noted.arcs);
    for (const graph_arc &arc : function.arcs)
        function.probabilities.push_back(arc.fake ? 0 : seen.probabilities[{arc.from, arc.to}]);
}

/* The pass reads one count for a thunk, and notes nothing of it. */
current_function describe_thunk(cgraph_node *node)
{
    current_function function = describe_declaration(node->decl);
    function.ident = node->profile_id;
    function.arcs = {{GRAPH_ENTRY, GRAPH_EXIT, true, false}};
    function.probabilities = {1};
    function.signatures.resize(GRAPH_EXIT + 1);
    function.estimates.resize(GRAPH_EXIT + 1);
    return function;
}

void number_callees(const std::vector<sighting> &seen, rehearsal &result)
{
    std::map<cgraph_node *, uint32_t> numbers;
    for (uint32_t i = 0; i < result.nodes.size(); i++)
        numbers[result.nodes[i]] = i;
    for (const sighting &caller : seen)
        for (const auto &call : caller.calls)
            if (numbers.count(caller.node) && numbers.count(call.second))
                result.functions[numbers[caller.node]].calls.push_back(
                    {call.first, numbers[call.second]});
}

} // namespace

rehearsal rehearse(opt_pass *profile_pass, const std::string &temporary)
{
    std::vector<sighting> seen;
    sightings = &seen;
    run_without_counts(profile_pass, temporary);
    sightings = nullptr;

    rehearsal result;
    std::ifstream file(temporary);
    const std::string bytes = std::string(std::istreambuf_iterator<char>(file), {});
    std::multimap<uint32_t, noted_function> notes = parse_notes(bytes);
    for (sighting &one : seen) {
        const auto noted = notes.find(one.function.ident);
        if (noted == notes.end())
            return {};
        add_graph(one, noted->second);
        result.functions.push_back(std::move(one.function));
        result.nodes.push_back(one.node);
    }
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
    {
        if (node->thunk && node->profile_id) {
            result.functions.push_back(describe_thunk(node));
            result.nodes.push_back(node);
        }
    }
    number_callees(seen, result);
    gcno opened;
    result.gcov_version = gcno_open(&opened, span_of(bytes)) ? opened.header.version : 0;
    return result;
}

} // namespace arctally
