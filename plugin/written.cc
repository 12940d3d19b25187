/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/written.h"

#include "plugin/source_text.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

/* The constexpr functions that return a constant, or else the argument of this number. Without
 * optimisation, a test of `std::is_same<A, B>()` is a call and a branch that goes only one way. */
std::map<unsigned, unsigned> constant_functions;
const unsigned no_argument = UINT_MAX;

std::set<unsigned> functions_without_effects;

/* A value that has no name in the source. */
bool is_temporary(tree value)
{
    if (TREE_CODE(value) != SSA_NAME)
        return false;
    tree variable = SSA_NAME_VAR(value);
    /* A range-based `for` is a written loop, with variables of the compiler's. */
    return !variable || (VAR_P(variable) && DECL_ARTIFICIAL(variable) &&
                         !starts_with(name_of(variable), "__for_"));
}

bool starts_with_any(const char *name, std::initializer_list<const char *> starts)
{
    return std::any_of(starts.begin(), starts.end(),
                       [&](const char *start) { return starts_with(name, start); });
}

/* What the compiler keeps for itself: guards, flags for virtual bases, a coroutine's state. */
bool is_bookkeeping(tree value)
{
    if (TREE_CODE(value) == SSA_NAME && !SSA_NAME_VAR(value) &&
        gimple_assign_single_p(SSA_NAME_DEF_STMT(value)))
        value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
    if (TREE_CODE(value) == ADDR_EXPR || TREE_CODE(value) == COMPONENT_REF)
        value = TREE_OPERAND(value, TREE_CODE(value) == COMPONENT_REF);
    else if (TREE_CODE(value) == SSA_NAME)
        value = SSA_NAME_VAR(value);
    else if (TREE_CODE(value) == MEM_REF)
        return is_bookkeeping(TREE_OPERAND(value, 0));
    return value && DECL_P(value) &&
           starts_with_any(name_of(value), {"_ZGV", "__tls_guard", "__in_chrg", "_Coro_"});
}

/* The result of `__builtin_expect(a && b, 1)`, once GCC has moved the calls inside. A test of it
 * was written, as one of `f(a && b)` is. */
bool is_expected_value(gimple *statement)
{
    tree from = gimple_assign_rhs1(statement);
    return gimple_assign_cast_p(statement) &&
           TREE_TYPE(gimple_assign_lhs(statement)) == long_integer_type_node &&
           TREE_CODE(from) == SSA_NAME && gimple_code(SSA_NAME_DEF_STMT(from)) == GIMPLE_PHI;
}

/* Follows a tested value back through temporaries, to see whether any of it is the program's. */
class value_tracer {
public:
    bool is_compilers(tree value)
    {
        if (CONSTANT_CLASS_P(value) || is_bookkeeping(value))
            return true;
        if (!is_temporary(value))
            return false;
        if (!seen.insert(value).second || SSA_NAME_IS_DEFAULT_DEF(value))
            return true;
        return seen.size() < most_steps && is_compilers_statement(SSA_NAME_DEF_STMT(value));
    }

private:
    enum { most_steps = 256 };

    bool is_compilers_statement(gimple *statement)
    {
        if (gphi *merge = dyn_cast<gphi *>(statement)) {
            for (unsigned i = 0; i < gimple_phi_num_args(merge); i++)
                if (!is_compilers(gimple_phi_arg_def(merge, i)))
                    return false;
            return true;
        }
        const char *callee = callee_name(statement);
        if (starts_with_any(callee, {"__builtin_expect", "__atomic_load_1"}))
            return is_compilers(gimple_call_arg(statement, 0));
        tree function = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
        const auto found = constant_functions.find(function ? DECL_UID(function) : 0);
        if (found != constant_functions.end())
            return found->second >= gimple_call_num_args(statement) ||
                   is_compilers(gimple_call_arg(statement, found->second));
        if (!is_gimple_assign(statement))
            return starts_with_any(callee,
                                   {"__cxa_guard_acquire", "await_ready", "await_suspend"}) ||
                   gimple_call_internal_p(statement, IFN_CO_YIELD);
        if (is_expected_value(statement))
            return false;
        for (unsigned i = 1; i < gimple_num_ops(statement); i++)
            if (!is_compilers(gimple_op(statement, i)))
                return false;
        return true;
    }

    std::set<tree> seen;
};

/* A call through a pointer to a member asks whether the function is virtual. */
bool tests_virtual_bit(tree value)
{
    bool is_masked = false;
    while (is_temporary(value) && is_gimple_assign(SSA_NAME_DEF_STMT(value))) {
        is_masked |= gimple_assign_rhs_code(SSA_NAME_DEF_STMT(value)) == BIT_AND_EXPR;
        value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
    }
    return is_masked && TREE_CODE(value) == COMPONENT_REF &&
           starts_with_any(name_of(TREE_OPERAND(value, 1)), {"__pfn", "__delta"});
}

/* Source code cannot name a temporary, so only the compiler can test one and then compute with it:
 * a pointer that is deleted or cast, or the counter of a loop over an array. `a ?: b` only copies.
 */
bool is_used_after_test(tree value, gimple *test)
{
    if (!is_temporary(value))
        return false;
    use_operand_p use;
    imm_use_iterator uses;
    FOR_EACH_IMM_USE_FAST(use, uses, value)
    {
        gimple *user = USE_STMT(use);
        if (gimple_bb(user) != gimple_bb(test) && !is_gimple_debug(user) &&
            !gimple_assign_ssa_name_copy_p(user) && gimple_code(user) != GIMPLE_PHI)
            return true;
    }
    return false;
}

/* `new` constructs nothing if an allocation function that cannot throw returns null. */
bool tests_allocation(tree value, gimple *test)
{
    gimple *source = is_temporary(value) ? SSA_NAME_DEF_STMT(value) : nullptr;
    tree callee = source && is_gimple_call(source) ? gimple_call_fndecl(source) : NULL_TREE;
    return callee && DECL_IS_OPERATOR_NEW_P(callee) && place_of(source) == place_of(test);
}

bool is_defaulted(tree function)
{
    const int dw_at_defaulted = 0x8b; /* GCC does not install its dwarf2.h. */
    return lang_hooks.decls.decl_dwarf_attribute(function, dw_at_defaulted) > 0;
}

/* The flag is behind DECL_DECLARED_CONSTEXPR_P, whose header links only with the C++ compiler. */
bool is_constexpr(tree function)
{
    return starts_with(lang_hooks.name, "GNU C++") && DECL_LANG_FLAG_8(function);
}

bool destroys(gimple *statement, tree pointer)
{
    if (!is_gimple_call(statement) || !gimple_call_num_args(statement) ||
        gimple_call_arg(statement, 0) != pointer)
        return false;
    if (tree callee = gimple_call_fndecl(statement))
        return DECL_IS_OPERATOR_DELETE_P(callee) || DECL_CXX_DESTRUCTOR_P(callee);
    /* A constant, such as `this`, is the only pointer that is deleted without a temporary copy. */
    return TREE_CODE(pointer) == SSA_NAME && SSA_NAME_VAR(pointer) &&
           TREE_READONLY(SSA_NAME_VAR(pointer));
}

/* Whether a statement in one of the test's arms shows that the test is part of an operation. */
bool gives_away(gimple *statement, gcond *test)
{
    if (starts_with_any(callee_name(statement), {"__cxa_bad_", "__cxa_throw_bad_array_new_length",
                                                 "__builtin___ubsan_handle_"}))
        return true;
    const bool is_same_place = place_of(statement) == place_of(test);
    /* An array that is too long for `new` gets a size that must fail. */
    if (is_same_place && gimple_cond_code(test) == LE_EXPR && gimple_assign_single_p(statement))
        return TREE_TYPE(gimple_assign_rhs1(statement)) == sizetype &&
               integer_all_onesp(gimple_assign_rhs1(statement));

    tree pointer = gimple_cond_lhs(test);
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || !integer_zerop(gimple_cond_rhs(test)) ||
        !is_exempt_from_null_warnings(test))
        return false;
    const bool is_copy =
        gimple_assign_single_p(statement) && (is_gimple_reg(gimple_assign_rhs1(statement)) ||
                                              CONSTANT_CLASS_P(gimple_assign_rhs1(statement)));
    /* Parentheses exempt a written test too, as in `(p == nullptr) ? 0 : *p`. */
    return destroys(statement, pointer) ||
           (is_same_place && !is_copy && gimple_code(statement) != GIMPLE_COND &&
            *source_text_at(gimple_location(test)) != '?');
}

/* GCC turns `(a < b) << 6` into `a < b ? 64 : 0`, and leaves it at the arithmetic operator. */
bool is_folded_arithmetic(gcond *test)
{
    edge arm;
    edge_iterator arms;
    FOR_EACH_EDGE(arm, arms, gimple_bb(test)->succs)
    {
        gimple *only = last_and_only_stmt(arm->dest);
        if (!only || !gimple_assign_single_p(only) || !CONSTANT_CLASS_P(gimple_assign_rhs1(only)) ||
            place_of(only) != place_of(test))
            return false;
    }
    const char *text = source_text_at(gimple_location(test));
    return starts_with_any(text, {"<<", ">>", "+", "-", "*", "/", "%", "^", "|", "&"}) &&
           !starts_with_any(text, {"||", "&&"});
}

bool is_part_of_operation(gcond *test)
{
    edge arm;
    edge_iterator arms;
    FOR_EACH_EDGE(arm, arms, gimple_bb(test)->succs)
    if (single_pred_p(arm->dest))
        for (gimple *statement : statements_of(arm->dest))
            if (gives_away(statement, test))
                return true;
    return false;
}

bool has_effects(function *fun)
{
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        for (gimple *statement : statements_of(block)) {
            tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
            const bool is_idle = callee && functions_without_effects.count(DECL_UID(callee));
            if (gimple_vdef(statement) && !gimple_clobber_p(statement) && !is_idle)
                return true;
        }
    }
    return false;
}

} // namespace

bool knows_written_tests()
{
    return starts_with(lang_hooks.name, "GNU C") && !starts_with(lang_hooks.name, "GNU COBOL");
}

void note_constant_function(function *fun)
{
    basic_block exit = EXIT_BLOCK_PTR_FOR_FN(fun);
    if (!is_constexpr(fun->decl) || !single_pred_p(exit) || has_effects(fun))
        return;
    functions_without_effects.insert(DECL_UID(fun->decl));
    greturn *end = safe_dyn_cast<greturn *>(gsi_stmt(gsi_last_nondebug_bb(single_pred(exit))));
    tree value = end ? gimple_return_retval(end) : NULL_TREE;
    while (value && is_temporary(value) && gimple_assign_single_p(SSA_NAME_DEF_STMT(value)))
        value = gimple_assign_rhs1(SSA_NAME_DEF_STMT(value));
    if (!value)
        return;
    if (CONSTANT_CLASS_P(value))
        constant_functions[DECL_UID(fun->decl)] = no_argument;
    if (TREE_CODE(value) != SSA_NAME || !SSA_NAME_IS_DEFAULT_DEF(value))
        return;
    unsigned number = 0;
    for (tree argument = DECL_ARGUMENTS(fun->decl); argument;
         argument = DECL_CHAIN(argument), number++)
        if (argument == SSA_NAME_VAR(value))
            constant_functions[DECL_UID(fun->decl)] = number;
}

bool is_written(gimple *test, function *fun)
{
    /* What a function does unasked, such as comparing its members, is put at its name or its end.
     */
    const location_t place = place_of(test);
    if (place <= BUILTINS_LOCATION || place == LOCATION_LOCUS(DECL_SOURCE_LOCATION(fun->decl)) ||
        place == LOCATION_LOCUS(fun->function_end_locus) || is_defaulted(fun->decl))
        return false;
    gcond *condition = dyn_cast<gcond *>(test);
    if (!condition)
        return !value_tracer().is_compilers(gimple_switch_index(as_a<gswitch *>(test)));

    /* A flag that is only ever set to constants repeats the outcome of tests that came before. */
    tree left = gimple_cond_lhs(condition), right = gimple_cond_rhs(condition);
    if (value_tracer().is_compilers(left) && value_tracer().is_compilers(right))
        return false;
    return !tests_virtual_bit(left) && !tests_allocation(left, test) &&
           !is_used_after_test(left, test) && !is_used_after_test(right, test) &&
           !is_part_of_operation(condition) && !is_folded_arithmetic(condition);
}

} // namespace arctally
