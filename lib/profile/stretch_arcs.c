/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/stretch_arcs.h"

#include "counts/balance.h"

struct replayed_function {
    struct replayed_function *next;
    const struct table_function *head;
    struct graph graph;
    size_t object;
    bool is_touched, is_read, has_graph;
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
        *functions = (struct replayed_function){.head = heads, .object = object};
        for (uint32_t i = 0; i < heads->words[COUNTER_ARCS]; i++)
            by_word[heads->first[COUNTER_ARCS] + i] = functions;
    }
    return by_word;
}

static void touch(struct stretch_arcs *arcs, struct replayed_function *function)
{
    if (function->is_touched)
        return;
    function->is_touched = true;
    function->next = arcs->touched;
    arcs->touched = function;
}

void stretch_arcs_touch(struct stretch_arcs *arcs, size_t object, uint32_t word)
{
    if (!arcs->by_word)
        arcs->by_word =
            SCRATCH_ARRAY(arcs->scratch, struct replayed_function **, arcs->manifest->object_count);
    if (!arcs->by_word[object])
        arcs->by_word[object] = list_functions(arcs, object);
    touch(arcs, arcs->by_word[object][word]);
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
    const struct table_function *head = function->head;
    const struct graph *graph = &function->graph;
    if (!function->is_read)
        function->has_graph = graph_read(head, &function->graph, arcs->scratch);
    function->is_read = true;

    uint32_t first = head->first[COUNTER_ARCS], words = head->words[COUNTER_ARCS];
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
        visitor->arcs(visitor->context, &(struct function_stretch){
                                            function->object, head->number, first, words, part,
                                            is_solved ? graph : NULL, is_solved ? &flow : NULL});
    return has_rest;
}

void stretch_arcs_hand_over(struct stretch_arcs *arcs, const struct stretch_visitor *visitor,
                            bool is_last)
{
    struct replayed_function *list = arcs->touched;
    arcs->touched = NULL;
    struct scratch_mark mark = scratch_mark(arcs->passing);
    for (struct replayed_function *function = list; function; function = list) {
        list = function->next;
        function->is_touched = false;
        if (hand_over(arcs, function, visitor, is_last ? BALANCE_PROVEN : BALANCE_TRIM))
            touch(arcs, function);
        scratch_rewind(arcs->passing, mark);
    }
}
