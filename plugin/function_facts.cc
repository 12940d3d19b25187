/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/function_facts.h"

#include "plugin/handover.h"
#include "plugin/profile_pass.h"
#include "plugin/tag.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

struct collected_facts {
    std::unordered_map<unsigned, function_facts> by_arcs; /* By the DECL_UID of the array. */
    std::set<unsigned> done;                              /* The DECL_UIDs of functions. */
    bool must_inline_as_libgcov;
} collected;

/* GCC names its arrays __gcov<kind>.<function>. */
unsigned kind_of(tree variable)
{
    const char *name = name_of(variable);
    return starts_with(name, "__gcov") && ISDIGIT(name[6]) ? name[6] - '0' : int(COUNTER_KINDS);
}

/* GCC's code for a value site names the site's first word, once. */
tree site_operand(gimple *statement)
{
    tree operand = NULL_TREE;
    if (gimple_assign_single_p(statement))
        operand = gimple_assign_rhs1(statement);
    else if (starts_with(callee_name(statement), "__gcov_") && gimple_call_num_args(statement))
        operand = gimple_call_arg(statement, 0);
    const unsigned kind = operand ? kind_of(word_of(operand).variable) : unsigned(COUNTER_KINDS);
    return kind != COUNTER_KINDS && graph_site_words(kind) ? operand : NULL_TREE;
}

/* Numbers the sites of each kind in the order of their words, and notes their blocks.
 *
 * Having read a profile, GCC gives a top-N site as many words as that profile had for it, and the
 * .gcda would be of another shape than the next build expects. So each site is moved to where it
 * lies in a build that only counts. */
void number_sites(function *fun, function_facts &result)
{
    std::map<uint32_t, gimple *> by_word[COUNTER_KINDS];
    for (gimple *statement : statements_of(fun)) {
        if (tree operand = site_operand(statement)) {
            const variable_word word = word_of(operand);
            by_word[kind_of(word.variable)][word.index] = statement;
        }
    }
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        std::vector<uint32_t> &blocks = result.site_blocks[kind];
        for (const auto &site : by_word[kind]) {
            if (counter_has_values(kind))
                TREE_OPERAND(TREE_OPERAND(site_operand(site.second), 0), 1) =
                    build_int_cst(integer_type_node, blocks.size() * gcc_site_words);
            blocks.push_back(gimple_bb(site.second)->index);
        }
    }
}

class call_collector {
public:
    explicit call_collector(function_facts &into) : result(into) {}

    void visit(basic_block block)
    {
        bool ends_with_call = false, follows_test = false;
        indirect_site = -1;
        for (gimple *statement : statements_of(block)) {
            /* A call after a test is a special case that GCC has just added for a common value. */
            if (is_gimple_call(statement) && !follows_test)
                visit_call(as_a<gcall *>(statement), block);
            else if (gimple_assign_single_p(statement))
                visit_assignment(statement);
            /* Counter updates, which have no place in the source, may have been added after it. */
            if (!is_gimple_assign(statement) || gimple_has_location(statement))
                ends_with_call = is_gimple_call(statement);
            follows_test = gimple_code(statement) == GIMPLE_COND;
        }
        if (ends_with_call)
            result.blocks_ending_with_call.push_back(block->index);
    }

    tree arcs = NULL_TREE;
    bool tests_constants = false;

private:
    void visit_assignment(gimple *statement)
    {
        const variable_word word = word_of(gimple_assign_rhs1(statement));
        if (kind_of(word.variable) == COUNTER_ARCS)
            arcs = word.variable;
        else if (kind_of(word.variable) == COUNTER_INDIRECT)
            indirect_site = word.index / gcc_site_words;
    }

    void visit_call(gcall *call, basic_block block)
    {
        tree callee = gimple_call_fndecl(call);
        /* Nearly every C++ object has one from the standard library, in std::advance. */
        tests_constants |= gimple_call_builtin_p(call, BUILT_IN_CONSTANT_P) &&
                           (flag_test_coverage || !in_system_header_at(gimple_location(call)));
        if (gimple_call_internal_p(call) || (callee && is_inexpensive_builtin(callee)) ||
            (starts_with(name_of(callee), "__gcov_") && DECL_ARTIFICIAL(callee) &&
             gimple_call_num_args(call)))
            return;
        const expanded_location place = expand_location(gimple_location(call));
        call_site found = {uint32_t(block->index), place.file, uint32_t(place.line),
                           CALL_UNKNOWN,           "",         0};
        if (callee) {
            found.kind = CALL_DIRECT;
            found.callee = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee));
        } else if (indirect_site >= 0) {
            found.kind = CALL_PROFILED;
            found.site = static_cast<uint32_t>(indirect_site);
            indirect_site = -1;
        }
        result.calls.push_back(std::move(found));
    }

    function_facts &result;
    int64_t indirect_site = -1;
};

void collect_facts(tree decl)
{
    function *fun = DECL_STRUCT_FUNCTION(decl);
    if (!fun || !fun->cfg || collected.done.count(DECL_UID(decl)))
        return;
    function_facts result;
    number_sites(fun, result);
    call_collector blocks(result);
    basic_block block;
    FOR_EACH_BB_FN(block, fun)
        blocks.visit(block);
    if (!blocks.arcs)
        return;
    collected.done.insert(DECL_UID(decl));
    collected.must_inline_as_libgcov |=
        blocks.tests_constants ||
        (flag_test_coverage && (DECL_COMDAT(decl) || DECL_EXTERNAL(decl)));
    note_counted(decl);
    cgraph_node *node = cgraph_node::get(decl);
    if (flag_profile_values && !node->only_called_directly_p()) {
        result.profile_id = node->profile_id;
        request_tag(decl, result.profile_id);
    }
    result.decisions = find_decisions(fun);
    result.is_public = TREE_PUBLIC(decl);
    collected.by_arcs[DECL_UID(blocks.arcs)] = std::move(result);
}

} // namespace

void start_collecting_facts()
{
    after_instrumenting(collect_facts);
}

const function_facts *find_facts(tree arcs)
{
    const auto found = arcs ? collected.by_arcs.find(DECL_UID(arcs)) : collected.by_arcs.end();
    return found == collected.by_arcs.end() ? nullptr : &found->second;
}

bool must_inline_as_libgcov()
{
    return collected.must_inline_as_libgcov;
}

} // namespace arctally
