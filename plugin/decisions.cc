/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/decisions.h"

#include "plugin/source_text.h"
#include "plugin/trees.h"
#include "plugin/written.h"

namespace arctally {
namespace {

struct judged_test {
    gimple *statement; /* Only to compare with: it may have been freed. */
    bool is_written;
    uint32_t line, column, ordinal;
    location_t true_start, false_start; /* Of the first code in each arm. */
    bool has_false_arm_first;           /* In the order of its outcomes. */
};

using place_set = std::set<location_t>;

/* The tests at each location, of each function. An inlined copy keeps both. */
std::map<std::pair<location_t, unsigned>, std::vector<judged_test>> judged_tests;

gimple *test_ending(basic_block block)
{
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
    return last && (is_a<gcond *>(last) || is_a<gswitch *>(last)) ? last : nullptr;
}

/* Passes over blocks that only lead on, such as those that hold a counter. */
location_t first_location(basic_block block)
{
    for (int steps = 0; steps < 2; steps++) {
        for (gimple *statement : statements_of(block))
            if (gimple_has_location(statement) && !is_gimple_debug(statement))
                return place_of(statement);
        if (!single_succ_p(block) || single_succ(block)->index == EXIT_BLOCK)
            break;
        block = single_succ(block);
    }
    return UNKNOWN_LOCATION;
}

basic_block arm_of(basic_block block, bool is_true)
{
    const bool is_first_true = EDGE_SUCC(block, 0)->flags & EDGE_TRUE_VALUE;
    return EDGE_SUCC(block, is_first_true != is_true)->dest;
}

location_t arm_start(basic_block block, bool is_true)
{
    return first_location(arm_of(block, is_true));
}

/* GCC reverses a `?:` for some types and not for others, so instantiations agree only on an order
 * that goes by the arms: expressions as they were written, then a variable, then a constant. */
std::tuple<int, int, int> order_of_arm(gimple *test, bool is_true, const place_set &stores)
{
    const location_t start = arm_start(gimple_bb(test), is_true);
    gimple *only = last_and_only_stmt(arm_of(gimple_bb(test), is_true));
    if (only && gimple_assign_single_p(only) && CONSTANT_CLASS_P(gimple_assign_rhs1(only)))
        return {2, 0, 0};
    if (start == place_of(test) || stores.count(start))
        return {1, 0, 0};
    return {0, expand_location(start).line, expand_location(start).column};
}

/* For `!(a < b) ? x : y` GCC inverts a comparison of integers, and otherwise swaps the arms. */
bool has_lost_negation(gcond *test)
{
    tree type = TREE_TYPE(gimple_cond_lhs(test));
    const tree_code code = gimple_cond_code(test);
    const bool is_swapped = FLOAT_TYPE_P(type) ? code != EQ_EXPR && code != NE_EXPR
                                               : TREE_CODE(type) == BOOLEAN_TYPE && code == NE_EXPR;
    return is_swapped && *source_text_at(get_start(gimple_location(test))) == '!';
}

bool has_false_arm_first(gcond *test, const place_set &stores)
{
    basic_block block = gimple_bb(test);
    if (!single_pred_p(arm_of(block, true)) || !single_pred_p(arm_of(block, false)))
        return false;
    const auto of_true = order_of_arm(test, true, stores),
               of_false = order_of_arm(test, false, stores);
    return of_true == of_false ? has_lost_negation(test) : of_false < of_true;
}

bool starts_with_logical_operator(const char *text)
{
    return starts_with(text, "&&") || starts_with(text, "||");
}

/* The first test of `if (a && b)` is at the `if`, but at the `&&` in an instantiation whose types
 * make it a value. Both get column 0. */
uint32_t column_of_condition(location_t place, bool is_first_of_several)
{
    const char *text = from_macro_expansion_at(place) ? "" : source_text_at(place);
    const bool is_first = starts_with_logical_operator(text)
                              ? is_first_of_several
                              : starts_with(text, "if") && !ISIDNUM(text[2]);
    return is_first ? 0 : expand_location(place).column;
}

/* GCC puts a test at an operator beside its condition, which may be on another line: at the `?`
 * that follows, or at the `&&` or `||` that comes before. Where `a && b` is used as a value, the
 * tests of both sides are at the operator. */
uint32_t line_of_condition(location_t place, bool is_first_of_several)
{
    const int line = expand_location(place).line, first = expand_location(get_start(place)).line;
    if (first == expand_location(get_finish(place)).line || from_macro_expansion_at(place))
        return line;
    const char *text = source_text_at(place);
    const bool is_logical = starts_with_logical_operator(text);
    if (*text == '?' || *text == ':' || (is_logical && is_first_of_several))
        return first;
    if (!is_logical)
        return line;
    text += 2 + strspn(text + 2, " \t\r");
    return line + (!*text || starts_with(text, "//"));
}

/* The places at which `?:` expressions store their values. */
place_set places_of_conditionals(function *fun)
{
    place_set places;
    for (gimple *statement : statements_of(fun)) {
        tree result = gimple_get_lhs(statement);
        tree name =
            result && TREE_CODE(result) == SSA_NAME ? SSA_NAME_IDENTIFIER(result) : NULL_TREE;
        if (name && starts_with(IDENTIFIER_POINTER(name), "iftmp"))
            places.insert(place_of(statement));
    }
    return places;
}

/* From GCC 15, `x = a ? b : c` has no temporary. Each arm stores into `x`, at the place of the
 * assignment, which this finds. */
place_set places_of_stores_in_arms(function *fun)
{
    place_set places;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
            std::map<location_t, tree> values;
            for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++) {
                const location_t place = LOCATION_LOCUS(gimple_phi_arg_location(at.phi(), i));
                tree value = gimple_phi_arg_def(at.phi(), i);
                if (place > BUILTINS_LOCATION &&
                    values.insert({place, value}).first->second != value)
                    places.insert(place);
            }
        }
    }
    return places;
}

bool has_store_in_arm(gimple *test, const place_set &stores)
{
    gimple *last = gsi_stmt(gsi_last_nondebug_bb(arm_of(gimple_bb(test), true)));
    return stores.count(place_of(test)) ||
           (last && stores.count(place_of(last)) && *source_text_at(gimple_location(test)) == '?');
}

/* A `?:` whose value is converted loses its location, and takes that of the call, cast or
 * declaration around it. This gives the test its own again, if the text has a `?` for each of the
 * tests at that location and it is clear on which line this one's is. */
void find_displaced_conditional(judged_test &judged, size_t tests_here)
{
    const location_t place = gimple_location(judged.statement);
    const char *text = source_text_at(place);
    if (*text == '?' || *text == ':' || starts_with_logical_operator(text))
        return;
    const std::vector<question_mark> marks = question_marks_around(place);
    if (marks.size() != tests_here)
        return;
    const auto has_arm_on = [&](uint32_t line) {
        for (const location_t start : {judged.true_start, judged.false_start})
            if (start != place_of(judged.statement) &&
                uint32_t(expand_location(start).line) == line)
                return true;
        return false;
    };
    for (const question_mark &mark : marks) {
        if (marks.front().line == marks.back().line || has_arm_on(mark.line)) {
            judged.line = mark.line;
            judged.column = mark.column;
            return;
        }
    }
}

/* The function in which a statement was written. Instantiations are different functions. */
unsigned origin_of(gimple *statement, function *fun)
{
    for (tree scope = gimple_block(statement); scope && TREE_CODE(scope) == BLOCK;
         scope = BLOCK_SUPERCONTEXT(scope)) {
        tree origin =
            inlined_function_outer_scope_p(scope) ? block_ultimate_origin(scope) : NULL_TREE;
        if (origin && TREE_CODE(origin) == FUNCTION_DECL)
            return DECL_UID(DECL_ORIGIN(origin));
    }
    return DECL_UID(DECL_ORIGIN(fun->decl));
}

/* The nth copy of the tests at a location is taken to be of the nth that was written there. */
const judged_test *find_judged(gimple *test, function *fun, unsigned &copies)
{
    const auto found = judged_tests.find({place_of(test), origin_of(test, fun)});
    if (found == judged_tests.end())
        return nullptr;
    std::vector<const judged_test *> written;
    for (const judged_test &judged : found->second) {
        if (judged.statement == test)
            return judged.is_written ? &judged : nullptr;
        if (judged.is_written)
            written.push_back(&judged);
    }
    return written.empty() ? nullptr : written[copies++ % written.size()];
}

/* The outcomes keep their order even if an optimisation has reversed the test. */
std::vector<uint32_t> outcomes_of_condition(basic_block block, const judged_test &judged)
{
    const location_t now_true = arm_start(block, true), now_false = arm_start(block, false);
    const bool is_reversed = optimize && now_true != judged.true_start &&
                             now_false != judged.false_start &&
                             (now_true == judged.false_start || now_false == judged.true_start);
    const bool first = !(EDGE_SUCC(block, 0)->flags & EDGE_TRUE_VALUE) != is_reversed;
    return {first != judged.has_false_arm_first, first == judged.has_false_arm_first};
}

/* An outcome is known by the line of its label, since other macros may give it other neighbours.
 * The way past all cases comes last. */
std::vector<uint32_t> outcomes_of_switch(gswitch *test, const judged_test &judged, function *fun)
{
    enum : uint32_t { per_line = 16, no_case = 0x3fff };
    std::map<basic_block, uint32_t> by_target;
    std::set<uint32_t> taken;
    for (unsigned i = 1; i <= gimple_switch_num_labels(test); i++) {
        const unsigned number = i % gimple_switch_num_labels(test);
        tree label = gimple_switch_label(test, number);
        basic_block target = gimple_switch_label_bb(fun, test, number);
        if (by_target.count(target))
            continue;
        const int lines = expand_location(EXPR_LOCATION(label)).line - int(judged.line);
        uint32_t outcome = number ? per_line * std::max(lines, 0) : uint32_t(no_case);
        while (!taken.insert(outcome).second)
            outcome++;
        by_target[target] = outcome;
    }
    std::vector<uint32_t> outcomes;
    edge way;
    edge_iterator ways;
    FOR_EACH_EDGE(way, ways, gimple_bb(test)->succs)
    outcomes.push_back(by_target[way->dest]);
    return outcomes;
}

/* The one of the block's lines that is nearest to the decision's gives the file. The decision stays
 * on that line unless the function has code on its own. */
bool find_line(const noted_function &noted, const std::set<uint32_t> &code_lines,
               const decision_site &site, size_t &next, decision &encoded)
{
    while (next < noted.lines.size() && noted.lines[next].block < site.block)
        next++;
    int32_t nearest = INT32_MAX;
    uint32_t index = 0;
    for (size_t i = next; i < noted.lines.size() && noted.lines[i].block == site.block; i++) {
        if (!noted.lines[i].line)
            continue;
        const int32_t step = static_cast<int32_t>(site.line - noted.lines[i].line);
        if (std::abs(step) <= std::abs(nearest)) {
            nearest = step;
            encoded.line_index = index;
        }
        index++;
    }
    encoded.line_step = code_lines.count(site.line) ? nearest : 0;
    return nearest != INT32_MAX;
}

} // namespace

void judge_tests(function *fun)
{
    if (!knows_written_tests())
        return;
    note_constant_function(fun);
    std::vector<gimple *> tests;
    std::map<location_t, std::vector<gimple *>> tests_at;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        if (gimple *test = test_ending(block)) {
            tests.push_back(test);
            tests_at[place_of(test)].push_back(test);
        }
    }
    const place_set conditionals = places_of_conditionals(fun);
    const place_set stores = places_of_stores_in_arms(fun);
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> ordinals;
    for (gimple *test : tests) {
        const std::vector<gimple *> &here = tests_at[place_of(test)];
        judged_test judged = {};
        judged.statement = test;
        judged.is_written = is_written(test, fun);
        block = gimple_bb(test);
        if (is_a<gcond *>(test)) {
            judged.true_start = arm_start(block, true);
            judged.false_start = arm_start(block, false);
        }
        if (judged.is_written) {
            const bool is_first_of_several = here.size() > 1 && here[0] == test;
            judged.line = line_of_condition(gimple_location(test), is_first_of_several);
            judged.column = column_of_condition(place_of(test), is_first_of_several);
            if (is_a<gcond *>(test) &&
                (conditionals.count(place_of(test)) || has_store_in_arm(test, stores))) {
                find_displaced_conditional(judged, here.size());
                judged.has_false_arm_first = has_false_arm_first(as_a<gcond *>(test), stores);
            }
            judged.ordinal = ordinals[{judged.line, judged.column}]++;
        }
        judged_tests[{place_of(test), origin_of(test, fun)}].push_back(judged);
    }
}

std::vector<decision_site> find_decisions(function *fun)
{
    std::vector<decision_site> decisions;
    std::map<location_t, unsigned> copies;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        gimple *test = test_ending(block);
        const judged_test *judged = test && EDGE_COUNT(block->succs) > 1
                                        ? find_judged(test, fun, copies[place_of(test)])
                                        : nullptr;
        if (judged)
            decisions.push_back(
                {uint32_t(block->index), judged->line, judged->column, judged->ordinal,
                 is_a<gcond *>(test) ? outcomes_of_condition(block, *judged)
                                     : outcomes_of_switch(as_a<gswitch *>(test), *judged, fun)});
    }
    return decisions;
}

std::string encode_decisions(const std::vector<decision_site> &decisions,
                             const noted_function &noted)
{
    if (!knows_written_tests())
        return "";
    std::vector<decision> items;
    std::set<uint32_t> code_lines;
    for (const source_line &line : noted.lines)
        code_lines.insert(line.line);
    size_t next_line = 0;
    for (const decision_site &site : decisions) {
        decision item = {site.block,
                         0,
                         0,
                         site.column,
                         site.ordinal,
                         static_cast<uint32_t>(site.outcomes.size()),
                         const_cast<uint32_t *>(site.outcomes.data())};
        if (find_line(noted, code_lines, site, next_line, item))
            items.push_back(item);
    }
    encoder out;
    const struct decisions all = {static_cast<uint32_t>(items.size()), items.data()};
    decisions_write(out.get(), &all);
    return out.take();
}

} // namespace arctally
