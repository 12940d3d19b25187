/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/markers.h"

#include "plugin/trees.h"

namespace arctally {
namespace {

/* A marker reaches the assembler only if a link with -flto lacked the plugin. */
const char prefix[] = ".error \"arctally: -flto needs the plugin when linking too\" # ";

} // namespace

gasm *build_marker(const marker &marked)
{
    char text[sizeof prefix + 32];
    snprintf(text, sizeof text, "%s%c%d%" PRIx64 " %" PRIx32, prefix, char(marked.what),
             marked.avoid_gs, marked.counter.object, marked.counter.word);
    assembly code(text);
    if (marked.value)
        code.input("X", marked.value);
    return code.build();
}

bool is_marker(const gimple *statement)
{
    return gimple_code(statement) == GIMPLE_ASM &&
           starts_with(gimple_asm_string(as_a<const gasm *>(statement)), prefix);
}

marker read_marker(const gimple *statement)
{
    const gasm *code = as_a<const gasm *>(statement);
    const char *text = gimple_asm_string(code) + strlen(prefix);
    marker marked = {operation(text[0]), text[1] == '1', {}, NULL_TREE};
    char *rest;
    marked.counter.object = strtoull(text + 2, &rest, 16);
    marked.counter.word = static_cast<uint32_t>(strtoul(rest, nullptr, 16));
    if (gimple_asm_ninputs(code))
        marked.value = TREE_VALUE(gimple_asm_input_op(code, 0));
    return marked;
}

} // namespace arctally
