/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/outline.h"

#include "cli/names.h"
#include "format/gcda.h"
#include "profile/index.h"

struct outline outline_of_table(const struct table *table, struct scratch *scratch)
{
    struct outline outline = {
        .directory = table->directory,
        .stamp = table->stamp,
        .functions = SCRATCH_ARRAY(scratch, struct outline_function, table->function_count),
    };
    struct notebook notebook;
    outline.has_calls = notebook_read(table, &notebook, scratch);
    outline.strings = notebook.strings;
    for (struct table_walk walk = table_walk(table); table_next(&walk);) {
        struct outline_function *function = &outline.functions[outline.function_count++];
        function->head = walk.function;
        function->has_graph = graph_read(&walk.function, &function->graph, scratch);
        uint32_t blocks = function->has_graph ? function->graph.block_count : INT32_MAX;
        function->has_notes =
            notes_read(&notebook, &walk.function, blocks, &function->notes, scratch);
        outline.named += function->has_notes;
        if (function->has_notes && function->notes.extras[NOTES_SOURCES].size)
            outline.sources = function->notes.extras[NOTES_SOURCES];
    }
    return outline;
}

static const struct outline_function *find_noted(const struct outline *gcno,
                                                 const struct index *by_ident,
                                                 const struct table_function *head)
{
    for (struct index_search at = index_search(by_ident, head->ident); index_next(&at);) {
        const struct outline_function *noted = &gcno->functions[at.item];
        if (noted->head.lineno_checksum == head->lineno_checksum &&
            noted->head.cfg_checksum == head->cfg_checksum)
            return noted;
    }
    return NULL;
}

struct outline outline_for_table(const struct outline *gcno, const struct table *table,
                                 struct scratch *scratch)
{
    struct index by_ident = {0};
    for (uint32_t i = 0; i < gcno->function_count; i++)
        index_add(&by_ident, gcno->functions[i].head.ident, i);

    struct outline outline = *gcno;
    outline.functions = SCRATCH_ARRAY(scratch, struct outline_function, table->function_count);
    outline.function_count = outline.named = 0;
    for (struct table_walk walk = table_walk(table); table_next(&walk);) {
        struct outline_function *function = &outline.functions[outline.function_count++];
        const struct outline_function *noted = find_noted(gcno, &by_ident, &walk.function);
        if (noted) {
            *function = *noted;
            function->has_graph &=
                noted->head.words[COUNTER_ARCS] == walk.function.words[COUNTER_ARCS];
            outline.named++;
        }
        function->head = walk.function;
    }
    index_free(&by_ident);
    return outline;
}

void outline_add_absent(struct outline *outline, const struct outline *gcno,
                        struct scratch *scratch)
{
    if (outline->named >= gcno->function_count)
        return;
    struct outline_function *all = SCRATCH_ARRAY(scratch, struct outline_function,
                                                 (size_t)outline->named + gcno->function_count);
    bool *is_present = SCRATCH_ARRAY(scratch, bool, gcno->strings.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < outline->function_count; i++) {
        if (outline->functions[i].has_notes) {
            is_present[outline->functions[i].notes.name] = true;
            all[count++] = outline->functions[i];
        }
    }
    for (uint32_t i = 0; i < gcno->function_count; i++) {
        if (!is_present[gcno->functions[i].notes.name]) {
            all[count] = gcno->functions[i];
            all[count++].head.words[COUNTER_ARCS] = 0;
        }
    }
    outline->functions = all;
    outline->function_count = outline->named = count;
}

uint32_t outline_functions_present(const struct outline *outline)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < outline->function_count; i++)
        count += !function_is_left_out(&outline->functions[i].head);
    return count;
}

bool outline_is_coroutine_body(const struct outline *outline,
                               const struct outline_function *function)
{
    return function->notes.artificial &&
           name_ends_with(outline->strings.text[function->notes.name], ".actor");
}
