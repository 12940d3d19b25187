/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Call sites: each has the count of its block, and an indirect one shares that among its targets.
 */
#include "cli/memory.h"
#include "report/model/adding.h"

#include <stdlib.h>
#include <string.h>

static void append(struct model *model, struct call call)
{
    *APPEND(model->calls, model->call_count) = call;
}

/* `call` comes with the count of the site. What no recorded target accounts for went to code that
 * is not instrumented, or was crowded out of the site's list. */
static void add_targets(struct adding *adding, uint32_t word, struct call call)
{
    size_t count;
    const struct tally_value *targets = tally_site(&adding->object->tally, word, &count);
    int64_t known = 0;
    for (size_t i = 0; i < count; i++) {
        struct call part = call;
        part.target_id = (uint32_t)targets[i].value;
        part.count = targets[i].count;
        known = count_add(known, part.count);
        append(adding->model, part);
    }
    if (count && (call.count <= known || known < 0))
        return;
    call.count -= known;
    append(adding->model, call);
}

static uint32_t site_word(const struct outline_function *copy, uint32_t site)
{
    return copy->head.first[COUNTER_INDIRECT] + site * TOPN_WORDS;
}

/* The counters alone still tell whom a function called through pointers. */
static void add_unplaced(struct adding *adding, const struct outline_function *copy,
                         uint32_t caller)
{
    const int64_t *words = adding->object->tally.words;
    for (uint32_t site = 0; site < copy->head.words[COUNTER_INDIRECT] / TOPN_WORDS; site++) {
        uint32_t word = site_word(copy, site);
        add_targets(adding, word,
                    (struct call){caller, NONE, .place = {NONE, 0}, .is_indirect = true,
                                  .count = words ? words[word + TOPN_TOTAL] : 0});
    }
}

/* Each copy of a static function has an id of its own. */
static void note_id(struct model *model, const struct outline_function *copy, uint32_t function)
{
    uint32_t id =
        copy->has_notes && copy->notes.profile_id ? copy->notes.profile_id : copy->head.ident;
    for (struct index_search at = index_search(&model->functions_by_id, id); index_next(&at);)
        if (at.item == function)
            return;
    index_add(&model->functions_by_id, id, function);
}

void calls_add(struct adding *adding, const struct outline_function *copy, uint32_t caller,
               const struct body *body)
{
    note_id(adding->model, copy, caller);
    if (!adding->outline->has_calls || !body->block_count) {
        add_unplaced(adding, copy, caller);
        return;
    }
    for (uint32_t i = 0; i < copy->notes.call_count; i++) {
        const struct notes_call *noted = &copy->notes.calls[i];
        const struct block *block = &body->blocks[noted->block];
        struct call call = {
            .caller = caller,
            .callee = noted->kind == CALL_DIRECT ? adding->functions[noted->callee] : NONE,
            .place = noted->line ? adding_place(adding, noted->file, noted->line)
                                 : (struct place){block->place.source, block->last_line},
            .is_indirect = noted->kind != CALL_DIRECT,
            .count = block->count,
        };
        if (noted->kind == CALL_DIRECT && call.callee == NONE)
            call.symbol =
                scratch_text(&adding->model->memory, adding->outline->strings.text[noted->callee]);
        if (noted->kind == CALL_PROFILED)
            add_targets(adding, site_word(copy, noted->callee), call);
        else
            append(adding->model, call);
    }
}

struct directory {
    const struct model *model;
    struct index by_symbol;
};

/* Several programs in one profile may each have a function of a name, and ids may collide. Of the
 * candidates, one that was never entered is not the callee of a call that was made. */
static uint32_t sole_candidate(const struct directory *directory, struct index_search at,
                               const char *symbol)
{
    uint32_t found = NONE, reached = NONE, found_count = 0, reached_count = 0;
    while (reached_count < 2 && index_next(&at)) {
        const struct function *function = &directory->model->functions[at.item];
        if (symbol && strcmp(function->symbol, symbol) != 0)
            continue;
        found = (uint32_t)at.item;
        found_count++;
        if (function_was_reached(function)) {
            reached = found;
            reached_count++;
        }
    }
    return found_count == 1 ? found : reached_count == 1 ? reached : NONE;
}

static uint32_t find_symbol(const struct directory *directory, const char *symbol)
{
    return sole_candidate(directory, index_search(&directory->by_symbol, index_hash_text(symbol)),
                          symbol);
}

/* A complete-object constructor or destructor (C1, D1) is mostly an alias of the base-object one
 * (C2, D2), and only the second has counters. */
static uint32_t find_alias(const struct directory *directory, const char *symbol)
{
    char *other = xstrdup(symbol);
    uint32_t found = NONE;
    for (char *next = other; found == NONE && (next = strpbrk(next, "CD")); next++) {
        if (next[1] != '1')
            continue;
        next[1] = '2';
        found = find_symbol(directory, other);
        next[1] = '1';
    }
    free(other);
    return found;
}

static void resolve(const struct directory *directory, struct call *call)
{
    if (call->target_id)
        call->callee = sole_candidate(
            directory, index_search(&directory->model->functions_by_id, call->target_id), NULL);
    if (!call->symbol)
        return;
    call->callee = find_symbol(directory, call->symbol);
    if (call->callee == NONE && strncmp(call->symbol, "_Z", 2) == 0)
        call->callee = find_alias(directory, call->symbol);
    if (call->callee != NONE)
        call->symbol = NULL;
}

static int call_order(const void *first, const void *second)
{
    const struct call *a = first, *b = second;
    if (a->caller != b->caller)
        return ORDER(a->caller, b->caller);
    if (a->place.source != b->place.source)
        return ORDER(a->place.source, b->place.source);
    if (a->place.line != b->place.line)
        return ORDER(a->place.line, b->place.line);
    if (a->callee != b->callee)
        return ORDER(a->callee, b->callee);
    if (a->is_indirect != b->is_indirect)
        return ORDER(a->is_indirect, b->is_indirect);
    return strcmp(a->symbol ? a->symbol : "", b->symbol ? b->symbol : "");
}

void calls_finish(struct model *model)
{
    if (!model->call_count)
        return;
    struct directory directory = {.model = model};
    for (size_t i = 0; i < model->function_count; i++) {
        const struct function *function = &model->functions[i];
        /* The constructors of a class in an unnamed namespace are reached through aliases too. */
        if (function->is_public || strncmp(function->symbol, "_Z", 2) == 0)
            index_add(&directory.by_symbol, index_hash_text(function->symbol), i);
    }
    for (size_t i = 0; i < model->call_count; i++)
        resolve(&directory, &model->calls[i]);
    index_free(&directory.by_symbol);

    qsort(model->calls, model->call_count, sizeof *model->calls, call_order);
    struct call *last = model->calls;
    for (size_t i = 1; i < model->call_count; i++) {
        if (call_order(last, &model->calls[i]) == 0)
            last->count = count_add(last->count, model->calls[i].count);
        else
            *++last = model->calls[i];
    }
    model->call_count = (size_t)(last - model->calls) + 1;
}
