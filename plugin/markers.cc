/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/markers.h"

#include "plugin/trees.h"

namespace arctally {
namespace {

/* std::launder, which has one argument. No optimiser has a rule for it. */
const internal_fn carrier = IFN_LAUNDER;

/* A guard reaches the assembler only if a link with -flto lacked the plugin. */
const char guard_text[] = ".error \"arctally: -flto needs the plugin when linking too\"";

enum { FLAGS, OBJECT, WORD, VALUE };

} // namespace

gimple *build_marker(const marker &marked)
{
    return gimple_build_call_internal(carrier, marked.value ? VALUE + 1 : VALUE,
                                      word_constant(uint64_t(marked.what) | marked.style << 8),
                                      word_constant(marked.counter.object),
                                      word_constant(marked.counter.word), marked.value);
}

bool is_marker(const gimple *statement)
{
    return gimple_call_internal_p(statement, carrier) && gimple_call_num_args(statement) >= VALUE;
}

marker read_marker(const gimple *statement)
{
    const auto number = [&](unsigned i) { return TREE_INT_CST_LOW(gimple_call_arg(statement, i)); };
    return {operation(number(FLAGS) & 0xff),
            unsigned(number(FLAGS) >> 8),
            {number(OBJECT), uint32_t(number(WORD))},
            gimple_call_num_args(statement) > VALUE ? gimple_call_arg(statement, VALUE)
                                                    : NULL_TREE};
}

void add_guard(function *fun)
{
    const auto statements = statements_of(fun);
    const auto first = std::find_if(statements.begin(), statements.end(), is_marker);
    if (first == statements.end())
        return;
    gimple_stmt_iterator at = gsi_for_stmt(*first);
    gsi_insert_before(&at, assembly(guard_text).build(), GSI_SAME_STMT);
}

void remove_guards(function *fun)
{
    for (gimple *statement : statements_of(fun)) {
        const gasm *code = dyn_cast<gasm *>(statement);
        if (code && strcmp(gimple_asm_string(code), guard_text) == 0)
            remove_statement(statement);
    }
}

} // namespace arctally
