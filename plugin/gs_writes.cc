/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/gs_writes.h"

#include "plugin/trees.h"

namespace arctally {
namespace {

/* The number and the first argument of a system call. */
struct system_call {
    tree number = NULL_TREE, code = NULL_TREE;
};

const char *constraint_of(tree operand)
{
    return TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand)));
}

/* The input that an asm gets in the register of this constraint letter, or null. */
tree input_in(const gasm *statement, char letter)
{
    for (unsigned i = 0; i < gimple_asm_ninputs(statement); i++) {
        tree input = gimple_asm_input_op(statement, i);
        const char *constraint = constraint_of(input);
        if (ISDIGIT(*constraint))
            constraint =
                constraint_of(gimple_asm_output_op(statement, strtoul(constraint, nullptr, 10)));
        constraint += strspn(constraint, "=&");
        tree value = TREE_VALUE(input);
        if (constraint[0] == letter && !constraint[1] && INTEGRAL_TYPE_P(TREE_TYPE(value)) &&
            is_gimple_val(value))
            return value;
    }
    return NULL_TREE;
}

system_call equivalent_call(const gimple *statement)
{
    const gasm *code = dyn_cast<const gasm *>(statement);
    const char *text = code ? gimple_asm_string(code) : "";
    if (strstr(text, "wrgsbase") || starts_with(callee_name(statement), "__builtin_ia32_wrgsbase"))
        return {word_constant(ABI_ARCH_PRCTL), word_constant(ABI_SET_GS)};
    if (strstr(text, "syscall"))
        return {input_in(code, 'a'), input_in(code, 'D')};
    return {};
}

bool may_equal(tree value, uint64_t number)
{
    return value && (TREE_CODE(value) != INTEGER_CST || TREE_INT_CST_LOW(value) == number);
}

} // namespace

/* The call changes no register, since the asm's own operands may be in theirs already. */
void announce_gs_writes(function *fun)
{
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        for (gimple *statement : statements_of(block)) {
            const system_call call = equivalent_call(statement);
            if (!may_equal(call.number, ABI_ARCH_PRCTL) || !may_equal(call.code, ABI_SET_GS))
                continue;
            gimple_stmt_iterator at = gsi_for_stmt(statement);
            gsi_insert_before(
                &at,
                assembly("leaq -128(%%rsp), %%rsp\n\tcall __arctally_system_call_stub")
                    .input("a", call.number)
                    .input("D", call.code)
                    .build(),
                GSI_SAME_STMT);
        }
    }
}

} // namespace arctally
