/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/statics.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

/* A call that a chosen test made. */
struct made_call {
    uint32_t caller;
    const struct notes_call *place;
    bool makes_static;
};

struct search {
    struct choice *choice;
    struct made_call *calls;
    size_t call_count;
    struct index by_callee;
};

static const char *name_in(const struct reach *reach, uint32_t function, uint32_t string)
{
    return reach->objects[reach->functions[function].object].outline.strings.text[string];
}

/* The variants of a constructor or destructor are aliases, whose symbols differ in one digit. */
static uint64_t hash_of_symbol(const char *symbol)
{
    char *plain = xstrdup(symbol);
    for (char *at = plain; *at; at++)
        if ((at[0] == 'C' || at[0] == 'D') && at[1] == '2')
            at[1] = '1';
    uint64_t hash = index_hash_text(plain);
    free(plain);
    return hash;
}

static bool is_taken_by_chosen(const struct choice *choice, uint32_t path)
{
    struct numbers labels = list_at(&choice->reach->labels_of_path, path);
    for (size_t i = 0; i < labels.count; i++)
        if (choice->is_chosen[labels.items[i]])
            return true;
    return false;
}

static void list_calls(struct search *search, uint32_t number)
{
    const struct reach *reach = search->choice->reach;
    const struct reached_function *function = &reach->functions[number];
    const struct outline_function *outline = function->outline;
    if (!outline->has_graph || !outline->has_notes || !outline->notes.call_count)
        return;
    size_t blocks = outline->graph.block_count;
    bool *entered = xcalloc(2 * blocks, sizeof *entered), *by_any = entered + blocks;
    for (uint32_t i = function->first_path; i < function->first_path + function->path_count; i++) {
        if (!is_taken_by_chosen(search->choice, i))
            continue;
        path_find_blocks(&reach->map->paths[i], &outline->graph, entered);
        for (size_t block = 0; block < blocks; block++)
            by_any[block] |= entered[block];
    }
    int guards = 0;
    for (uint32_t i = 0; i < outline->notes.call_count; i++) {
        const struct notes_call *call = &outline->notes.calls[i];
        const char *callee = call->kind == CALL_DIRECT ? name_in(reach, number, call->callee) : "";
        guards += !strcmp(callee, "__cxa_guard_acquire") - !strcmp(callee, "__cxa_guard_release");
        if (!*callee || !by_any[call->block])
            continue;
        index_add(&search->by_callee, hash_of_symbol(callee), search->call_count);
        *APPEND(search->calls, search->call_count) = (struct made_call){number, call, guards > 0};
    }
    free(entered);
}

static void choose_users(struct choice *choice, const struct made_call *call)
{
    const struct reach *reach = choice->reach;
    const struct reached_object *object = &reach->objects[reach->functions[call->caller].object];
    uint32_t source = object->source_of[call->place->file];
    choice_add_function(choice, call->caller);
    choice_explain(choice,
                   source == NONE ? name_in(reach, call->caller, call->place->file)
                                  : reach->sources[source].name,
                   call->place->line, "they use this static, which changed code helps to make");
}

void choose_users_of_statics(struct choice *choice)
{
    const struct reach *reach = choice->reach;
    if (!choice_has_shared_processes(choice))
        return;
    struct search search = {.choice = choice};
    struct numbers waiting = {0};
    bool *is_seen = xcalloc(2 * reach->function_count, sizeof *is_seen);
    bool *is_explained = is_seen + reach->function_count;
    for (uint32_t i = 0; i < reach->function_count; i++) {
        list_calls(&search, i);
        if ((is_seen[i] = choice->is_changed[i] && reach->functions[i].outline->has_notes))
            numbers_add(&waiting, i);
    }
    for (size_t next = 0; search.calls && next < waiting.count; next++) {
        uint32_t callee = waiting.items[next];
        const char *symbol = name_in(reach, callee, reach->functions[callee].outline->notes.name);
        for (struct index_search at = index_search(&search.by_callee, hash_of_symbol(symbol));
             index_next(&at);) {
            const struct made_call *call = &search.calls[at.item];
            if (call->makes_static && !is_explained[call->caller])
                choose_users(choice, call);
            is_explained[call->caller] |= call->makes_static;
            if (!is_seen[call->caller])
                numbers_add(&waiting, call->caller);
            is_seen[call->caller] = true;
        }
    }
    free(is_seen);
    free(waiting.items);
    free(search.calls);
    index_free(&search.by_callee);
}
