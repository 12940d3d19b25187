/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/stretch_arcs.h"

#include "counts/balance.h"

struct replayed_function {
    uint32_t object, number, first_word, words;
    bool is_due, is_read, has_graph;
    const struct table_function *head;
    uint64_t memo[STRETCH_MEMO_WORDS];
    struct graph graph;
};

static struct replayed_function **list_functions(struct stretch_arcs *arcs, size_t object)
{
    const struct table *table = &arcs->manifest->tables[object];
    struct replayed_function **by_word = SCRATCH_ARRAY(arcs->scratch, struct replayed_function *,
                                                       table->shape.start[COUNTER_ARCS + 1]);
    struct replayed_function *functions =
        SCRATCH_ARRAY(arcs->scratch, struct replayed_function, table->function_count);
    struct table_function *heads =
        SCRATCH_ARRAY(arcs->scratch, struct table_function, table->function_count);
    for (struct table_walk walk = table_walk(table); table_next(&walk); functions++, heads++) {
        *heads = walk.function;
        *functions =
            (struct replayed_function){(uint32_t)object, heads->number, heads->first[COUNTER_ARCS],
                                       heads->words[COUNTER_ARCS], .head = heads};
        for (uint32_t i = 0; i < heads->words[COUNTER_ARCS]; i++)
            by_word[heads->first[COUNTER_ARCS] + i] = functions;
    }
    return by_word;
}

void stretch_arcs_touch(struct stretch_arcs *arcs, size_t object, uint32_t word)
{
    if (!arcs->by_word) {
        arcs->by_word =
            SCRATCH_ARRAY(arcs->scratch, struct replayed_function **, arcs->manifest->object_count);
        arcs->touched.scratch = arcs->due.scratch = arcs->scratch;
    }
    if (!arcs->by_word[object])
        arcs->by_word[object] = list_functions(arcs, object);
    struct replayed_function **entry = &arcs->by_word[object][word];
    __builtin_prefetch(entry);
    writer_bytes(&arcs->touched, &entry, sizeof entry);
}

static bool has_negative_arc(const struct graph *graph, const struct flow *flow)
{
    for (uint32_t i = 0; i < graph->arc_count; i++)
        if (flow->arcs[i] < 0 && !flow_may_be_negative(graph, &graph->arcs[i]))
            return true;
    return false;
}

/* Returns whether some of its counts are left for the next stretch. */
static bool hand_over(struct stretch_arcs *arcs, struct replayed_function *function,
                      const struct stretch_visitor *visitor, enum balance_rule rule)
{
    const struct graph *graph = &function->graph;
    if (!function->is_read)
        function->has_graph = graph_read(function->head, &function->graph, arcs->scratch);
    function->is_read = true;

    uint32_t first = function->first_word, words = function->words;
    int64_t *pending = arcs->pending[function->object].words + first;
    int64_t *part = SCRATCH_ARRAY(arcs->passing, int64_t, words);
    struct flow flow;
    bool is_solved = function->has_graph && flow_solve(graph, pending, &flow, arcs->passing);
    if (is_solved && has_negative_arc(graph, &flow))
        balance_flow(graph, &flow, rule, arcs->passing);
    for (uint32_t i = 0, next = 0; is_solved && i < graph->arc_count; i++)
        if (graph->arcs[i].counted)
            part[next++] = flow.arcs[i];

    bool has_counts = false, has_rest = false;
    for (uint32_t i = 0; i < words; i++) {
        if (!is_solved && pending[i] > 0)
            part[i] = pending[i];
        pending[i] = (int64_t)((uint64_t)pending[i] - (uint64_t)part[i]);
        has_counts |= part[i] != 0;
        has_rest |= pending[i] != 0;
    }
    if (has_counts)
        visitor->arcs(visitor->context,
                      &(struct function_stretch){function->object, function->number, first, words,
                                                 part, is_solved ? graph : NULL,
                                                 is_solved ? &flow : NULL, function->memo});
    return has_rest;
}

/* A stretch's functions lie all over memory. Each loop fetches what the next will need, so that the
 * cache misses overlap. */
static void list_due(struct stretch_arcs *arcs)
{
    struct replayed_function ***touched = (void *)arcs->touched.bytes;
    size_t count = arcs->touched.size / sizeof(void *);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(*touched[i]);
        __builtin_prefetch(&(*touched[i])->graph.arcs);
    }
    for (size_t i = 0; i < count; i++) {
        struct replayed_function *function = *touched[i];
        if (!function->is_due)
            writer_bytes(&arcs->due, &function, sizeof(void *));
        function->is_due = true;
        __builtin_prefetch(function->graph.arcs);
        __builtin_prefetch(function->graph.ends_with_call);
    }
    arcs->touched.size = 0;
}

void stretch_arcs_hand_over(struct stretch_arcs *arcs, const struct stretch_visitor *visitor,
                            bool is_last)
{
    list_due(arcs);
    struct replayed_function **due = (void *)arcs->due.bytes;
    size_t kept = 0;
    struct scratch_mark mark = scratch_mark(arcs->passing);
    for (size_t i = 0; i < arcs->due.size / sizeof(void *); i++) {
        due[i]->is_due = hand_over(arcs, due[i], visitor, is_last ? BALANCE_PROVEN : BALANCE_TRIM);
        if (due[i]->is_due)
            due[kept++] = due[i];
        scratch_rewind(arcs->passing, mark);
    }
    arcs->due.size = kept * sizeof(void *);
}
