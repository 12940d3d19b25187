/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/trees.h"

namespace arctally {
namespace {

tree string_tree(const char *text)
{
    return build_string(strlen(text) + 1, text);
}

tree asm_operand(const char *constraint, tree operand)
{
    return build_tree_list(build_tree_list(NULL_TREE, string_tree(constraint)), operand);
}

} // namespace

void add_attribute(tree decl, const char *name, std::initializer_list<uint64_t> numbers)
{
    tree list = NULL_TREE;
    for (const uint64_t number : numbers)
        list = tree_cons(NULL_TREE, build_int_cstu(uint64_type_node, number), list);
    DECL_ATTRIBUTES(decl) = tree_cons(get_identifier(name), nreverse(list), DECL_ATTRIBUTES(decl));
}

bool has_attribute(tree decl, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

std::vector<uint64_t> attribute_numbers(tree decl, const char *name)
{
    std::vector<uint64_t> numbers;
    if (tree attribute = lookup_attribute(name, DECL_ATTRIBUTES(decl)))
        for (tree list = TREE_VALUE(attribute); list; list = TREE_CHAIN(list))
            numbers.push_back(TREE_INT_CST_LOW(TREE_VALUE(list)));
    return numbers;
}

const char *name_of(tree decl)
{
    return decl && DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

const char *callee_name(const gimple *statement)
{
    return is_gimple_call(statement) ? name_of(gimple_call_fndecl(statement)) : "";
}

variable_word word_of(tree operand)
{
    if (TREE_CODE(operand) == ADDR_EXPR)
        operand = TREE_OPERAND(operand, 0);
    if (!handled_component_p(operand) && TREE_CODE(operand) != MEM_REF && !VAR_P(operand))
        return {};
    poly_int64 offset;
    HOST_WIDE_INT bytes = 0;
    tree base = get_addr_base_and_unit_offset(operand, &offset);
    if (!base || !VAR_P(base) || !is_global_var(base) || !offset.is_constant(&bytes))
        return {};
    return {base, static_cast<uint32_t>(bytes / 8)};
}

std::vector<gimple *> statements_of(basic_block block)
{
    std::vector<gimple *> statements;
    for (auto at = gsi_start_nondebug_after_labels_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at))
        statements.push_back(gsi_stmt(at));
    return statements;
}

std::vector<gimple *> statements_of(function *fun)
{
    std::vector<gimple *> all;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        const std::vector<gimple *> more = statements_of(block);
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

void remove_statement(gimple *statement)
{
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    unlink_stmt_vdef(statement);
    gsi_remove(&at, true);
    release_defs(statement);
}

void reach_backwards(basic_block start, std::vector<bool> &reached)
{
    std::vector<basic_block> pending = {start};
    reached[start->index] = true;
    while (!pending.empty()) {
        basic_block block = pending.back();
        pending.pop_back();
        for (edge in : block->preds) {
            if (!reached[in->src->index]) {
                reached[in->src->index] = true;
                pending.push_back(in->src);
            }
        }
    }
}

assembly &assembly::output(const char *constraint, tree operand)
{
    vec_safe_push(outputs, asm_operand(constraint, operand));
    return *this;
}

assembly &assembly::input(const char *constraint, tree operand)
{
    vec_safe_push(inputs, asm_operand(constraint, operand));
    return *this;
}

assembly &assembly::clobber(const char *name)
{
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, string_tree(name)));
    return *this;
}

gasm *assembly::build() const
{
    gasm *statement = gimple_build_asm_vec(text.c_str(), inputs, outputs, clobbers, nullptr);
    gimple_asm_set_volatile(statement, true);
    for (unsigned i = 0; i < vec_safe_length(outputs); i++)
        if (TREE_CODE(TREE_VALUE((*outputs)[i])) == SSA_NAME)
            SSA_NAME_DEF_STMT(TREE_VALUE((*outputs)[i])) = statement;
    return statement;
}

std::string data_directives(const std::string &bytes)
{
    const size_t per_line = 256;
    std::string text;
    for (size_t start = 0; start < bytes.size(); start += per_line) {
        text += "\t.ascii \"";
        for (const unsigned char byte : bytes.substr(start, per_line)) {
            if (ISALNUM(byte) || byte == '_')
                text += char(byte);
            else
                text += {'\\', char('0' + (byte >> 6)), char('0' + (byte >> 3 & 7)),
                         char('0' + (byte & 7))};
        }
        text += "\"\n";
    }
    return text;
}

} // namespace arctally
