/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tarjan's algorithm finds the recursions, and completes each only after all that it calls. */
#include "report/export/inclusive.h"

#include "cli/memory.h"

#include <stdlib.h>

struct node {
    size_t first_call, next_call, end_call;
    uint32_t visit, lowest; /* From 1. */
    uint32_t parent, below; /* On the path, and on the stack of those that have no unit yet. */
    uint32_t unit;          /* The first function of its recursion, once that is complete. */

    double arrivals;       /* By the calls that are known. */
    double cost_per_entry; /* Of a unit. */
};

struct search {
    const struct model *model;
    struct node *nodes;
    int64_t *costs;
    uint32_t visits, top;
};

static bool is_edge(const struct call *call)
{
    return call->callee != NONE && call->count > 0;
}

static int64_t rounded(double cost)
{
    return cost < (double)INT64_MAX ? (int64_t)(cost + 0.5) : INT64_MAX;
}

static void complete_unit(struct search *search, uint32_t first)
{
    struct node *nodes = search->nodes;
    uint32_t rest = nodes[first].below;
    for (uint32_t member = search->top; member != rest; member = nodes[member].below)
        nodes[member].unit = first;

    double cost = 0, entries = 0;
    for (uint32_t member = search->top; member != rest; member = nodes[member].below) {
        const struct function *function = &search->model->functions[member];
        const struct node *node = &nodes[member];
        cost += function->heat > 0 ? (double)function->heat : 0;
        /* Fewer entries than calls: some were inlined, or went to a copy with no counters. */
        entries +=
            (double)function->calls > node->arrivals ? (double)function->calls : node->arrivals;
        for (size_t i = node->first_call; i < node->end_call; i++) {
            const struct call *call = &search->model->calls[i];
            uint32_t unit = is_edge(call) ? nodes[call->callee].unit : NONE;
            if (unit == first)
                entries -= (double)call->count;
            else if (unit != NONE)
                search->costs[i] = rounded((double)call->count * nodes[unit].cost_per_entry);
            cost += (double)search->costs[i];
        }
    }
    nodes[first].cost_per_entry = entries > 0 ? cost / entries : 0;
    search->top = rest;
}

static uint32_t enter(struct search *search, uint32_t function, uint32_t parent)
{
    struct node *node = &search->nodes[function];
    node->visit = node->lowest = ++search->visits;
    node->parent = parent;
    node->below = search->top;
    return search->top = function;
}

static void lower(struct node *node, uint32_t visit)
{
    if (visit < node->lowest)
        node->lowest = visit;
}

/* With no recursion of its own, since a chain of calls may be as long as the program. */
static void search_from(struct search *search, uint32_t root)
{
    for (uint32_t at = enter(search, root, NONE); at != NONE;) {
        struct node *node = &search->nodes[at];
        if (node->next_call == node->end_call) {
            if (node->lowest == node->visit)
                complete_unit(search, at);
            at = node->parent;
            if (at != NONE)
                lower(&search->nodes[at], node->lowest);
            continue;
        }
        const struct call *call = &search->model->calls[node->next_call++];
        if (is_edge(call) && !search->nodes[call->callee].visit)
            at = enter(search, call->callee, at);
        else if (is_edge(call) && search->nodes[call->callee].unit == NONE)
            lower(node, search->nodes[call->callee].visit);
    }
}

int64_t *inclusive_costs(const struct model *model)
{
    struct node *nodes = xcalloc(model->function_count, sizeof *nodes);
    size_t next = 0;
    for (uint32_t i = 0; i < model->function_count; i++) {
        nodes[i].unit = NONE;
        nodes[i].first_call = nodes[i].next_call = next;
        for (; next < model->call_count && model->calls[next].caller == i; next++)
            if (is_edge(&model->calls[next]))
                nodes[model->calls[next].callee].arrivals += (double)model->calls[next].count;
        nodes[i].end_call = next;
    }

    struct search search = {model, nodes, xcalloc(model->call_count, sizeof(int64_t)), .top = NONE};
    for (uint32_t i = 0; i < model->function_count; i++)
        if (!nodes[i].visit)
            search_from(&search, i);
    free(nodes);
    return search.costs;
}
