/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small helpers over GCC's trees and statements. */
#ifndef ARCTALLY_PLUGIN_TREES_H
#define ARCTALLY_PLUGIN_TREES_H

#include "plugin/gcc.h"

namespace arctally {

/* Our attributes have a space in their names, so that no program can spell them. They are how facts
 * reach the link-time optimiser. */
void add_attribute(tree decl, const char *name, std::initializer_list<uint64_t> numbers);
bool has_attribute(tree decl, const char *name);

/* The numbers of an attribute; empty if `decl` does not have it. */
std::vector<uint64_t> attribute_numbers(tree decl, const char *name);

/* The name in the source, or "". */
const char *name_of(tree decl);

/* The same, of a function that is called directly. */
const char *callee_name(const gimple *statement);

inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

inline tree word_constant(uint64_t value)
{
    return build_int_cstu(uint64_type_node, value);
}

/* A 64-bit word of a variable, as a load, a store or an address names it. */
struct variable_word {
    tree variable = NULL_TREE; /* Null if the operand is anything else. */
    uint32_t index = 0;
};

variable_word word_of(tree operand);

/* A list of the statements, less labels and debug notes. The caller may then change them. */
std::vector<gimple *> statements_of(basic_block block);
std::vector<gimple *> statements_of(function *fun);

void remove_statement(gimple *statement);

/* Marks in `reached`, by their indexes, `start` and all the blocks that lead to it. */
void reach_backwards(basic_block start, std::vector<bool> &reached);

/* Builds a volatile asm. */
class assembly {
public:
    explicit assembly(std::string code) : text(std::move(code)) {}
    assembly &output(const char *constraint, tree operand);
    assembly &input(const char *constraint, tree operand);
    assembly &clobber(const char *name);
    gasm *build() const;

private:
    std::string text;
    vec<tree, va_gc> *outputs = nullptr, *inputs = nullptr, *clobbers = nullptr;
};

/* Assembler directives for these bytes. */
std::string data_directives(const std::string &bytes);

} // namespace arctally

#endif
