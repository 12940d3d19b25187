/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/block_hash.h"

namespace arctally {
namespace {

/* Through how many definitions an SSA name is followed. What a test depends on matters most. */
const int statement_depth = 1, test_depth = 3;

uint64_t hash_of_text(const char *text, size_t length)
{
    return checksum({reinterpret_cast<const uint8_t *>(text), length});
}

uint64_t hash_of_text(const char *text)
{
    return hash_of_text(text, strlen(text));
}

/* The numbers of tree codes change between versions of GCC, and their names do not. */
uint64_t hash_of_code(tree_code code)
{
    static uint64_t known[MAX_TREE_CODES];
    if (!known[code])
        known[code] = hash_of_text(get_tree_code_name(code));
    return known[code];
}

uint64_t blend(uint64_t earlier, uint64_t more)
{
    const uint64_t product = (earlier + more) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ product >> 29;
}

/* A test as `left == right` or `left < right`, and whether it is the opposite of that. */
struct plain_test {
    tree_code code;
    tree left, right;
    bool is_negated;
};

plain_test plain_form(const gcond *test)
{
    tree left = gimple_cond_lhs(test), right = gimple_cond_rhs(test);
    switch (gimple_cond_code(test)) {
    case NE_EXPR:
        return {EQ_EXPR, left, right, true};
    case GT_EXPR:
    case UNGT_EXPR:
        return {LT_EXPR, right, left, false};
    case GE_EXPR:
    case UNGE_EXPR:
        return {LT_EXPR, left, right, true};
    case LE_EXPR:
    case UNLE_EXPR:
        return {LT_EXPR, right, left, true};
    case UNLT_EXPR:
        return {LT_EXPR, left, right, false};
    case ORDERED_EXPR:
        return {UNORDERED_EXPR, left, right, true};
    default:
        return {gimple_cond_code(test), left, right, false};
    }
}

class block_hasher {
public:
    explicit block_hasher(bool with_numbers) : takes_numbers(with_numbers) {}

    uint32_t hash(basic_block block)
    {
        uint64_t strict = 0;
        bool is_empty = true;
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            statement = gsi_stmt(at);
            if (!does_work())
                continue;
            subjects = 0;
            strict = blend(strict, hash_statement(block));
            is_empty = false;
        }
        if (is_empty)
            return 0;
        return flags | signature_strict_bits(strict) |
               (last_call ? last_call : signature_loose_bits(blend(subjects, 1)));
    }

    /* A block that names its own file, as an assertion does, also holds the number of its line. */
    bool names_own_file = false;

private:
    bool does_work() const
    {
        const enum gimple_code code = gimple_code(statement);
        return code != GIMPLE_DEBUG && code != GIMPLE_LABEL && code != GIMPLE_NOP &&
               code != GIMPLE_PREDICT && !gimple_clobber_p(statement);
    }

    /* The compiler numbers the names that it makes up, after a full stop. */
    uint64_t hash_name(tree identifier)
    {
        const char *name = identifier ? IDENTIFIER_POINTER(identifier) : "";
        const uint64_t hash = hash_of_text(name, strcspn(name, "."));
        subjects += identifier ? hash : 0;
        return hash;
    }

    uint64_t hash_string(tree string)
    {
        const std::string text(TREE_STRING_POINTER(string), TREE_STRING_LENGTH(string));
        const char *file = gimple_has_location(statement) ? gimple_filename(statement) : nullptr;
        const bool names_file = file && text.find(lbasename(file)) != std::string::npos;
        names_own_file |= names_file;
        return names_file || text.find('/') != std::string::npos
                   ? 0
                   : hash_of_text(text.data(), text.size());
    }

    uint64_t hash_definition(tree name, int depth)
    {
        const gimple *definition = SSA_NAME_DEF_STMT(name);
        if (const gcall *call = dyn_cast<const gcall *>(definition))
            return hash_name(gimple_call_fndecl(call) ? DECL_NAME(gimple_call_fndecl(call))
                                                      : NULL_TREE);
        if (!is_gimple_assign(definition))
            return hash_name(SSA_NAME_IDENTIFIER(name));
        return depth > 0 ? hash_right_side(definition, depth - 1) : 0;
    }

    uint64_t hash_operand(tree operand, int depth)
    {
        if (!operand)
            return 0;
        if (TREE_CODE(operand) == SSA_NAME)
            return hash_definition(operand, depth);
        if (TREE_CODE(operand) == INTEGER_CST)
            return takes_numbers ? blend(1, TREE_INT_CST_LOW(operand)) : 1;
        if (TREE_CODE(operand) == REAL_CST)
            return real_hash(TREE_REAL_CST_PTR(operand));
        if (TREE_CODE(operand) == STRING_CST)
            return hash_string(operand);
        if (DECL_P(operand))
            return TREE_CODE(operand) == LABEL_DECL ? 0 : hash_name(DECL_NAME(operand));
        uint64_t hash = hash_of_code(TREE_CODE(operand));
        for (int i = 0; EXPR_P(operand) && i < TREE_OPERAND_LENGTH(operand); i++)
            hash = blend(hash, hash_operand(TREE_OPERAND(operand, i), depth));
        return hash;
    }

    /* GCC orders the operands of a commutative operation by its own numbers. */
    uint64_t hash_pair(tree_code code, tree left, tree right, int depth)
    {
        uint64_t first = hash_operand(left, depth), second = hash_operand(right, depth);
        if (commutative_tree_code(code) && first > second)
            std::swap(first, second);
        return blend(blend(hash_of_code(code), first), second);
    }

    uint64_t hash_right_side(const gimple *assignment, int depth)
    {
        tree left = gimple_assign_rhs1(assignment), right = gimple_assign_rhs2(assignment);
        tree_code code = gimple_assign_rhs_code(assignment);
        if (TREE_CODE_CLASS(code) == tcc_comparison && swap_tree_comparison(code) < code) {
            code = swap_tree_comparison(code);
            std::swap(left, right);
        }
        return hash_pair(code, left, right, depth);
    }

    uint64_t hash_test(const gcond *test, basic_block block)
    {
        const plain_test plain = plain_form(test);
        const bool first_is_true = EDGE_SUCC(block, 0)->flags & EDGE_TRUE_VALUE;
        flags |= SIGNATURE_TEST | (plain.is_negated == first_is_true ? SIGNATURE_NEGATED : 0);
        takes_numbers = true;
        return hash_pair(plain.code, plain.left, plain.right, test_depth);
    }

    uint64_t hash_statement(basic_block block)
    {
        if (const gcond *test = dyn_cast<const gcond *>(statement))
            return hash_test(test, block);
        if (is_gimple_assign(statement)) {
            tree target = gimple_assign_lhs(statement);
            return blend(TREE_CODE(target) == SSA_NAME ? 0 : hash_operand(target, statement_depth),
                         hash_right_side(statement, statement_depth));
        }
        uint64_t hash = hash_of_text(gimple_code_name[gimple_code(statement)]);
        unsigned first = 0;
        if (const gcall *call = dyn_cast<const gcall *>(statement)) {
            tree callee = gimple_call_fndecl(call);
            if (!gimple_call_internal_p(call) && !(callee && is_inexpensive_builtin(callee)))
                last_call = signature_of_call(callee ? linkage_name(callee) : "");
            first = 1; /* The result. */
        }
        for (unsigned i = first; i < gimple_num_ops(statement); i++)
            hash = blend(hash, hash_operand(gimple_op(statement, i), statement_depth));
        return hash;
    }

    bool takes_numbers;
    const gimple *statement = nullptr;
    uint64_t subjects = 0; /* The sum of the hashes of the names in the last statement. */
    uint32_t flags = 0, last_call = 0;
};

} // namespace

uint32_t signature_of_block(basic_block block)
{
    block_hasher hasher(true);
    const uint32_t signature = hasher.hash(block);
    return hasher.names_own_file ? block_hasher(false).hash(block) : signature;
}

const char *linkage_name(tree function)
{
    /* A star tells GCC to take an assembler name as it is. */
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(function));
    return name + (*name == '*');
}

} // namespace arctally
