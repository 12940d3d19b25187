/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC only ever adds to a counter or sets bits in it. So this replaces every load of a counter by
 * 0, and the value that is then stored is the update itself, whatever code computed it. */
#include "plugin/mark.h"

#include "plugin/function_facts.h"
#include "plugin/markers.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

/* On each of GCC's arrays, with these numbers. */
const char array_attribute[] = "arctally counters";
enum { ARRAY_OBJECT, ARRAY_FIRST_WORD, ARRAY_KIND, ARRAY_STYLE };

/* GCC's thread-local {callee, counters}, by which a call site tells the callee where to count. */
const char gcc_call_record[] = "__gcov_indirect_call";
const char call_record_attribute[] = "arctally call";

/* A word of an array that we have claimed. */
struct claimed_word {
    explicit claimed_word(tree operand)
    {
        const variable_word word = word_of(operand);
        if (!word.variable || !DECL_ATTRIBUTES(word.variable))
            return;
        is_call_record = has_attribute(word.variable, call_record_attribute);
        const std::vector<uint64_t> facts = attribute_numbers(word.variable, array_attribute);
        if (facts.empty())
            return;
        kind = static_cast<unsigned>(facts[ARRAY_KIND]);
        const uint32_t index =
            counter_has_values(kind) ? word.index / gcc_site_words * TOPN_WORDS : word.index;
        counter = {facts[ARRAY_OBJECT], static_cast<uint32_t>(facts[ARRAY_FIRST_WORD] + index)};
        style = static_cast<unsigned>(facts[ARRAY_STYLE]);
    }
    claimed_word() = default;

    bool is_counter() const { return kind != COUNTER_KINDS; }

    bool is_fast() const { return style & style_fast; }

    void mark(gimple *before, operation what, tree value = NULL_TREE, uint32_t offset = 0) const
    {
        gimple_stmt_iterator at = gsi_for_stmt(before);
        gsi_insert_before(
            &at, build_marker({what, style, {counter.object, counter.word + offset}, value}),
            GSI_SAME_STMT);
    }

    bool is_call_record = false;
    unsigned kind = COUNTER_KINDS;
    gcc_counter counter = {};
    unsigned style = 0;
};

/* Replaces a load of a counter by a constant. GCC's prologue tests whether the first-run time is
 * unset and whether a callee is recorded; the constants make both false, so that code is removed.
 */
bool replace_load(gimple *statement)
{
    if (!gimple_assign_load_p(statement))
        return false;
    const claimed_word word(gimple_assign_rhs1(statement));
    if (!word.is_counter() && !word.is_call_record)
        return false;
    const bool is_time = word.kind == COUNTER_FIRST_RUN;
    if (is_time)
        word.mark(statement, word.is_fast() ? operation::count : operation::first_run);
    tree result = gimple_assign_lhs(statement);
    replace_uses_by(result, build_int_cst(TREE_TYPE(result), is_time));
    remove_statement(statement);
    return true;
}

void replace_store(gimple *statement, const claimed_word &word)
{
    tree value = gimple_assign_rhs1(statement);
    gimple *definition = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
    const bool is_constant = definition && gimple_assign_single_p(definition) &&
                             TREE_CODE(gimple_assign_rhs1(definition)) == INTEGER_CST;
    tree update = is_constant ? gimple_assign_rhs1(definition) : value;
    if (word.kind == COUNTER_ARCS && integer_onep(update))
        word.mark(statement, operation::count);
    else if (word.kind != COUNTER_FIRST_RUN)
        word.mark(statement, counter_is_sum(word.kind) ? operation::add : operation::set_bits,
                  update);
    remove_statement(statement);
    if (is_constant && has_zero_uses(value))
        remove_statement(definition);
}

void replace_profiler_call(gimple *call, const claimed_word &word)
{
    tree value = gimple_call_arg(call, 1);
    switch (word.kind) {
    case COUNTER_INTERVAL:
        word.mark(call, operation::interval, value);
        break;
    case COUNTER_POW2:
        word.mark(call, operation::pow2, value);
        break;
    case COUNTER_TOPN:
        word.mark(call, word.is_fast() ? operation::sampled_topn : operation::topn, value);
        break;
    case COUNTER_AVERAGE:
        word.mark(call, operation::add, value);
        word.mark(call, operation::count, NULL_TREE, 1);
        break;
    default:
        word.mark(call, operation::set_bits, value);
    }
    remove_statement(call);
}

/* Replaces a store to a counter, or a call to a profiler, by markers. Before an indirect call GCC
 * stores the site's address and then the callee; `site` keeps the first until the second comes. */
bool replace_update(gimple *statement, claimed_word &site)
{
    if (is_gimple_call(statement) && gimple_call_num_args(statement) >= 2) {
        const claimed_word word(gimple_call_arg(statement, 0));
        if (word.is_counter())
            replace_profiler_call(statement, word);
        return word.is_counter();
    }
    if (!gimple_assign_single_p(statement) || !gimple_store_p(statement))
        return false;
    const claimed_word word(gimple_assign_lhs(statement));
    if (word.is_counter()) {
        replace_store(statement, word);
    } else if (word.is_call_record) {
        tree value = gimple_assign_rhs1(statement);
        if (site.is_counter())
            site.mark(statement, site.is_fast() ? operation::sampled_indirect : operation::indirect,
                      value);
        site = site.is_counter() ? claimed_word() : claimed_word(value);
        remove_statement(statement);
    }
    return word.is_counter() || word.is_call_record;
}

/* GCC's stores to counters keep it from merging calls to a pure function, which may be counting in
 * another object. An empty asm that seems to store does the same, and leaves no instruction. */
void keep_pure_call(gimple *statement, tree &sink)
{
    if (!is_gimple_call(statement) || !(gimple_call_flags(statement) & ECF_PURE) ||
        gimple_call_internal_p(statement) || gimple_call_builtin_p(statement))
        return;
    if (!sink) {
        sink = create_tmp_var(char_type_node, "sink");
        TREE_ADDRESSABLE(sink) = 1;
    }
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_insert_before(&at, assembly("").output("=m", sink).build(), GSI_SAME_STMT);
    mark_virtual_operands_for_renaming(cfun);
}

/* Marks the call record as ours. It is renamed, so that lto1 does not merge it with the one that
 * objects from stock GCC use. */
void claim_call_record()
{
    varpool_node *node;
    FOR_EACH_VARIABLE(node) {
        if (DECL_ARTIFICIAL(node->decl) && strcmp(name_of(node->decl), gcc_call_record) == 0) {
            add_attribute(node->decl, call_record_attribute, {});
            symtab->change_decl_assembler_name(node->decl,
                                               get_identifier("__arctally_call_record"));
        }
    }
}

} // namespace

void claim_counters(const coverage_info &info, uint64_t object, const options &chosen)
{
    const unsigned style = (chosen.fast ? style_fast : 0U) |
                           (chosen.avoid_gs ? style_avoids_gs : 0U) |
                           (flag_test_coverage ? style_coverage : 0U);
    uint64_t word = 0;
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        for (const covered_function &function : info.functions) {
            if (function.counters[kind])
                add_attribute(function.counters[kind], array_attribute,
                              {object, word, kind, style});
            word += function.head.words[kind];
        }
    }
    claim_call_record();
}

bool mark_function(function *fun)
{
    bool changed = false;
    basic_block block;
    FOR_EACH_BB_FN(block, fun)
        for (gimple *statement : statements_of(block))
            changed |= replace_load(statement);
    FOR_EACH_BB_FN(block, fun) {
        claimed_word site;
        for (gimple *statement : statements_of(block))
            changed |= replace_update(statement, site);
    }
    tree sink = NULL_TREE;
    if (changed && opt_for_fn(fun->decl, optimize))
        FOR_EACH_BB_FN(block, fun)
            for (gimple *statement : statements_of(block))
                keep_pure_call(statement, sink);
    return changed;
}

void mark_all_functions(const coverage_info &info)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        push_cfun(DECL_STRUCT_FUNCTION(node->decl));
        if (mark_function(cfun)) {
            cleanup_tree_cfg(TODO_update_ssa);
            update_ssa(TODO_update_ssa);
            free_dominance_info(CDI_DOMINATORS);
            cgraph_edge::rebuild_edges();
        }
        pop_cfun();
    }
    for (const covered_function &function : info.functions)
        for (tree array : function.counters)
            if (varpool_node *variable = array ? varpool_node::get(array) : nullptr)
                variable->remove();
}

} // namespace arctally
