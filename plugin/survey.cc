/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/survey.h"

#include "plugin/coverage_info.h"
#include "plugin/handover.h"
#include "plugin/tag.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

void (*target_hook)(tree);
tree last_function;
std::unordered_map<unsigned, survey> surveys; /* By DECL_UID. */
std::set<unsigned> surveyed_functions;
bool inlining_matters;

/* GCC names its arrays __gcov<kind>.<function>. */
unsigned kind_of(tree variable)
{
    const char *name = name_of(variable);
    return starts_with(name, "__gcov") && ISDIGIT(name[6]) ? name[6] - '0' : int(COUNTER_KINDS);
}

class surveyor {
public:
    void visit(basic_block block)
    {
        bool ends_with_call = false;
        indirect_site = -1;
        for (gimple *statement : statements_of(block)) {
            if (is_gimple_call(statement))
                visit_call(as_a<gcall *>(statement), block);
            else if (gimple_assign_single_p(statement))
                visit_assignment(statement, block);
            /* Counter updates, which have no place in the source, may have been added after it. */
            if (!is_gimple_assign(statement) || gimple_has_location(statement))
                ends_with_call = is_gimple_call(statement);
        }
        if (ends_with_call)
            result.blocks_ending_with_call.push_back(block->index);
    }

    survey result;
    tree arcs = NULL_TREE;
    bool tests_constants = false;

private:
    void note_site(variable_word word, basic_block block)
    {
        const unsigned kind = kind_of(word.variable);
        if (kind == COUNTER_KINDS || !graph_site_words(kind))
            return;
        const uint32_t site =
            word.index / (counter_has_values(kind) ? gcc_site_words : graph_site_words(kind));
        result.site_blocks[kind][site] = block->index;
        if (kind == COUNTER_INDIRECT)
            indirect_site = site;
    }

    void visit_assignment(gimple *statement, basic_block block)
    {
        const variable_word word = word_of(gimple_assign_rhs1(statement));
        if (kind_of(word.variable) == COUNTER_ARCS)
            arcs = word.variable;
        else
            note_site(word, block);
    }

    void visit_call(gcall *call, basic_block block)
    {
        tree callee = gimple_call_fndecl(call);
        tests_constants |= gimple_call_builtin_p(call, BUILT_IN_CONSTANT_P);
        if (gimple_call_internal_p(call) || (callee && is_inexpensive_builtin(callee)))
            return;
        const char *name = name_of(callee);
        if (starts_with(name, "__gcov_indirect_call_profiler")) {
            result.profile_id = static_cast<uint32_t>(TREE_INT_CST_LOW(gimple_call_arg(call, 0)));
            return;
        }
        if (starts_with(name, "__gcov_") && DECL_ARTIFICIAL(callee) && gimple_call_num_args(call)) {
            note_site(word_of(gimple_call_arg(call, 0)), block);
            return;
        }
        const expanded_location place = expand_location(gimple_location(call));
        surveyed_call found = {uint32_t(block->index), place.file, uint32_t(place.line),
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

    int64_t indirect_site = -1;
};

void survey_function(tree decl)
{
    function *fun = DECL_STRUCT_FUNCTION(decl);
    if (!fun || !fun->cfg || surveyed_functions.count(DECL_UID(decl)))
        return;
    surveyor looking;
    basic_block block;
    FOR_EACH_BB_FN(block, fun)
        looking.visit(block);
    if (!looking.arcs)
        return;
    surveyed_functions.insert(DECL_UID(decl));
    inlining_matters |= DECL_COMDAT(decl) || DECL_EXTERNAL(decl) || looking.tests_constants;
    note_counted(decl);
    if (looking.result.profile_id)
        request_tag(decl, looking.result.profile_id);
    looking.result.decisions = survey_decisions(fun);
    looking.result.is_public = TREE_PUBLIC(decl);
    surveys[DECL_UID(looking.arcs)] = std::move(looking.result);
}

void on_function_change(tree decl)
{
    const bool is_profiling = current_pass && current_pass->type == SIMPLE_IPA_PASS &&
                              current_pass->name && strcmp(current_pass->name, "profile") == 0;
    if (is_profiling && last_function && last_function != decl)
        survey_function(last_function);
    last_function = is_profiling ? decl : NULL_TREE;
    target_hook(decl);
}

} // namespace

void start_surveys()
{
    target_hook = targetm.set_current_function;
    targetm.set_current_function = on_function_change;
}

const survey *find_survey(tree arcs)
{
    const auto found = arcs ? surveys.find(DECL_UID(arcs)) : surveys.end();
    return found == surveys.end() ? nullptr : &found->second;
}

bool inlining_affects_counts()
{
    return inlining_matters;
}

} // namespace arctally
