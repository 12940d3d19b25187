/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/lower.h"

#include "plugin/emit.h"
#include "plugin/fibers.h"
#include "plugin/gs_writes.h"
#include "plugin/handover.h"
#include "plugin/markers.h"
#include "plugin/trees.h"
#include "plugin/unit.h"

namespace arctally {
namespace {

/* The loader calls these while it relocates; in a static program, before TLS exists. */
bool is_ifunc_resolver(function *fun)
{
    cgraph_node *node = cgraph_node::get(fun->decl);
    ipa_ref *alias;
    FOR_EACH_ALIAS(node, alias)
        if (alias->referring->ifunc_resolver)
            return true;
    return false;
}

std::unique_ptr<emitter> choose_emitter(function *fun, bool avoid_gs)
{
    if (!has_x86_64_assembly())
        return make_portable_emitter(is_ifunc_resolver(fun));
    if (flag_shlib || avoid_gs)
        return make_x86_emitter(is_ifunc_resolver(fun), received_shard(fun));
    return make_gs_emitter();
}

/* Puts `code` before `place`, and the rare path between the two. */
void insert(gimple *place, gimple_seq code, const rare_path &rare = {})
{
    gimple_stmt_iterator at = gsi_for_stmt(place);
    gsi_insert_seq_before(&at, code, GSI_SAME_STMT);
    if (!rare.condition)
        return;
    gcond *test =
        gimple_build_cond(NE_EXPR, rare.condition, boolean_false_node, NULL_TREE, NULL_TREE);
    gsi_insert_before(&at, test, GSI_SAME_STMT);
    basic_block head = gimple_bb(test);
    edge usual = split_block(head, test);

    basic_block aside = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
    if (current_loops)
        add_bb_to_loop(aside, head->loop_father);
    edge seldom = make_edge(head, aside, EDGE_TRUE_VALUE);
    seldom->probability = profile_probability::very_unlikely();
    usual->flags = EDGE_FALSE_VALUE;
    usual->probability = seldom->probability.invert();
    aside->count = seldom->count();
    make_single_succ_edge(aside, usual->dest, EDGE_FALLTHRU);
    at = gsi_start_bb(aside);
    gsi_insert_seq_after(&at, rare.code, GSI_NEW_STMT);
}

/* 1 for a power of two, of which value - 1 has all the lower bits and no other; else 0. */
tree pow2_index(gimple_seq *code, tree value)
{
    tree less = gimple_build(code, MINUS_EXPR, uint64_type_node, value, word_constant(1));
    tree low_bits = gimple_build(code, BIT_XOR_EXPR, uint64_type_node, value, less);
    return gimple_convert(code, uint64_type_node,
                          gimple_build(code, GT_EXPR, boolean_type_node, low_bits, less));
}

/* 0 and 1 stand for themselves; then 2 for above and 3 for below. */
tree interval_index(gimple_seq *code, tree value)
{
    tree is_negative = gimple_build(code, RSHIFT_EXPR, uint64_type_node, value, word_constant(63));
    tree capped = gimple_build(code, MIN_EXPR, uint64_type_node, value, word_constant(2));
    return gimple_build(code, PLUS_EXPR, uint64_type_node, capped, is_negative);
}

void lower_site(emitter &emit, gimple *place, const marker &marked, gimple_seq code, tree value)
{
    const uint32_t word =
        current_unit().layout.slot(marked.counter, slot_kind::site, ABI_SITE_WORDS);
    const bool is_sampled =
        marked.what == operation::sampled_topn || marked.what == operation::sampled_indirect;
    const bool is_call =
        marked.what == operation::indirect || marked.what == operation::sampled_indirect;
    if (is_sampled) {
        const rare_path rare = emit.count_down(
            &code, word, value, is_call ? "__arctally_indirect_sample" : "__arctally_topn_sample");
        insert(place, code, rare);
        return;
    }
    const rare_path rare = emit.compare(
        &code, word, value, is_call ? "__arctally_indirect_miss" : "__arctally_topn_miss");
    insert(place, code, rare);
    gimple_seq total = nullptr;
    emit.add(&total, word + offsetof(abi_site, total) / 8, word_constant(1));
    insert(place, total);
}

void lower_marker(emitter &emit, gimple *place)
{
    const marker marked = read_marker(place);
    layout_writer &layout = current_unit().layout;
    gimple_seq code = nullptr;
    tree value = gimple_convert(&code, uint64_type_node, marked.value);
    if (marked.what == operation::add) {
        emit.add(&code, layout.slot(marked.counter, slot_kind::sums, 1), value);
    } else if (marked.what == operation::set_bits) {
        emit.set_bits(&code, layout.slot(marked.counter, slot_kind::bits, 1), value);
    } else if (marked.what == operation::pow2 || marked.what == operation::interval) {
        const bool is_pow2 = marked.what == operation::pow2;
        tree index = is_pow2 ? pow2_index(&code, value) : interval_index(&code, value);
        const uint32_t size = graph_site_words(is_pow2 ? COUNTER_POW2 : COUNTER_INTERVAL);
        emit.count_at(&code, layout.slot(marked.counter, slot_kind::sums, size), index);
    } else {
        lower_site(emit, place, marked, code, value);
        return;
    }
    insert(place, code);
}

void lower_chord(emitter &emit, gimple *place, const chord_update &chord)
{
    gimple_seq code = nullptr;
    tree amount = chord.amount;
    if (VAR_P(amount)) {
        amount = make_ssa_name(uint64_type_node);
        gimple_seq_add_stmt(&code, gimple_build_assign(amount, chord.amount));
    }
    rare_path rare;
    if (chord.first_runs)
        rare = emit.add_stamped(&code, chord.word, amount, chord.first_runs);
    else
        emit.add(&code, chord.word, amount);
    insert(place, code, rare);
}

/* Inserts what `generate` makes in the place of an empty statement. */
void replace_placeholder(gimple *place, emitter &emit, rare_path (emitter::*generate)(gimple_seq *))
{
    gimple_seq code = nullptr;
    const rare_path rare = (emit.*generate)(&code);
    insert(place, code, rare);
    remove_statement(place);
}

gimple *placeholder_at_start(basic_block block)
{
    gimple_stmt_iterator at = gsi_after_labels(block);
    gsi_insert_before(&at, gimple_build_nop(), GSI_NEW_STMT);
    return gsi_stmt(at);
}

void lower_lookups(function *fun, emitter &emit, const std::set<gimple *> &uses)
{
    if (!emit.keeps_shard()) {
        edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fun));
        replace_placeholder(placeholder_at_start(split_edge(entry)), emit, &emitter::enter);
        return;
    }
    const shard_lookups lookups = find_shard_lookups(fun, uses);
    std::vector<gimple *> places;
    for (gimple *call : lookups.after_calls) {
        gimple_stmt_iterator at = gsi_for_stmt(call);
        gsi_insert_after(&at, gimple_build_nop(), GSI_NEW_STMT);
        places.push_back(gsi_stmt(at));
    }
    for (edge way : lookups.on_edges)
        places.push_back(placeholder_at_start(split_edge(way)));
    for (basic_block landing : lookups.at_landings)
        places.push_back(placeholder_at_start(landing));
    if (lookups.at_entry || emit.must_enter()) {
        edge entry = single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fun));
        replace_placeholder(placeholder_at_start(split_edge(entry)), emit, &emitter::enter);
    }
    for (gimple *place : places)
        replace_placeholder(place, emit, &emitter::enter_again);
}

} // namespace

void lower_function(function *fun, const chord_updates &chords, bool avoid_gs)
{
    std::vector<gimple *> places;
    basic_block block;
    FOR_EACH_BB_FN(block, fun)
        for (gimple *statement : statements_of(block))
            if (is_marker(statement) || chords.count(statement))
                places.push_back(statement);
    const std::vector<gcall *> calls = calls_awaiting_shard(fun);
    if (places.empty() && calls.empty())
        return;

    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    const std::unique_ptr<emitter> emit = choose_emitter(fun, avoid_gs);
    std::set<gimple *> uses(places.begin(), places.end());
    uses.insert(calls.begin(), calls.end());
    lower_lookups(fun, *emit, uses);
    /* Backwards, since splitting a block takes time for each statement after the split. */
    for (auto place = places.rbegin(); place != places.rend(); ++place) {
        if (is_marker(*place))
            lower_marker(*emit, *place);
        else
            lower_chord(*emit, *place, chords.at(*place));
        remove_statement(*place);
    }
    for (gcall *call : calls) {
        gimple_call_set_chain(call, emit->shard());
        update_stmt(call);
    }
    if (has_x86_64_assembly())
        announce_gs_writes(fun);
    mark_virtual_operands_for_renaming(fun);
}

} // namespace arctally
