/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "counts/balance.h"

#include "counts/evidence.h"

/* What a step costs. The order says which untruth is the smaller. */
enum {
    COST_ADJUST = 16,  /* Changes a count by little, or ends a path in a call. */
    COST_INVENT = 256, /* Makes code seem to have run; only for `may_invent`. */
    COST_ERASE = 1024, /* Makes code seem not to have run. */
    COST_CALLS = 4096, /* Changes how often the function was entered. */
    COST_AGAIN = 8192, /* Adds to a change that another way has made. */
};

/* Limits on the arcs looked at, for one function. */
enum { WORK_FOR_ANY = 1 << 22, WORK_FOR_EACH_ARC = 1 << 10 };

/* A step is twice an arc's number, plus 1 if it runs against the arc. */
#define NO_STEP UINT32_MAX

#define NO_NODE UINT32_MAX

struct node {
    uint32_t first_step; /* Of the list of those that start here. */
    uint32_t search;     /* The last that came here, which set the next two. */
    uint32_t arrival;
    uint64_t distance;
    int64_t surplus; /* What enters, less what leaves. */
    bool entered;    /* Counted flow leads here. */
};

struct candidate {
    uint64_t distance;
    uint32_t node;
};

struct balancer {
    const struct graph *graph;
    int64_t *counts;
    enum balance_rule rule;
    struct node *nodes;
    uint32_t *next_step;
    const bool *proven;     /* For each arc: see evidence.h. */
    bool *was_taken;        /* For each step. */
    struct candidate *heap; /* Each step adds to it at most once in a search. */
    size_t heap_size;
    uint32_t search;
    int64_t work_left;
    bool forward_only, may_invent;
};

struct offer {
    uint32_t cost;
    int64_t room; /* How far the count may move at that cost; 0 forbids the step. */
};

static uint32_t step_end(const struct balancer *balancer, uint32_t step)
{
    const struct graph_arc *arc = &balancer->graph->arcs[step / 2];
    return flow_node(step & 1 ? arc->from : arc->to);
}

static int64_t magnitude(int64_t negative)
{
    return negative == INT64_MIN ? INT64_MAX : -negative;
}

static struct offer offer_of(const struct balancer *balancer, uint32_t step)
{
    const struct graph_arc *arc = &balancer->graph->arcs[step / 2];
    int64_t count = balancer->counts[step / 2];
    bool is_call = flow_may_be_negative(balancer->graph, arc);
    uint32_t calls = arc->from == GRAPH_ENTRY ? COST_CALLS : 0;
    bool against = step & 1;

    if (!against && count < 0)
        return (struct offer){COST_ADJUST, magnitude(count)};
    if (balancer->rule == BALANCE_TRIM)
        return (struct offer){calls + COST_ADJUST, against && count > 0 ? count : 0};
    bool ends_in_call = arc->fake && arc->to == GRAPH_EXIT;
    if (!against && (count || balancer->proven[step / 2] || ends_in_call))
        return (struct offer){calls + COST_ADJUST, INT64_MAX};
    if (!against)
        return (struct offer){calls + COST_INVENT, balancer->may_invent ? INT64_MAX : 0};
    if (balancer->forward_only || count <= 0)
        return (struct offer){0, 0};
    if (count == 1 && !is_call)
        return (struct offer){2 * calls + COST_ERASE, 1};
    return (struct offer){2 * calls + COST_ADJUST, is_call ? count : count - 1};
}

static void heap_push(struct balancer *balancer, struct candidate candidate)
{
    struct candidate *heap = balancer->heap;
    size_t hole = balancer->heap_size++;
    for (; hole > 0 && heap[(hole - 1) / 2].distance > candidate.distance; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = candidate;
}

static struct candidate heap_pop(struct balancer *balancer)
{
    struct candidate *heap = balancer->heap, nearest = heap[0], last = heap[--balancer->heap_size];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < balancer->heap_size; hole = child) {
        child += child + 1 < balancer->heap_size && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return nearest;
}

static void reach(struct balancer *balancer, uint32_t block, uint32_t step, uint64_t distance)
{
    struct node *node = &balancer->nodes[block];
    if (node->search == balancer->search && node->distance <= distance)
        return;
    node->search = balancer->search;
    node->arrival = step;
    node->distance = distance;
    heap_push(balancer, (struct candidate){distance, block});
}

/* Dijkstra's search, for `goal` or any node that lacks inflow. Returns the node, or NO_NODE. The
 * way is left in the nodes' `arrival`, to be followed back from there. */
static uint32_t find_way(struct balancer *balancer, uint32_t start, uint32_t goal)
{
    balancer->search++;
    balancer->heap_size = 0;
    reach(balancer, start, NO_STEP, 0);
    while (balancer->heap_size && balancer->work_left-- > 0) {
        struct candidate nearest = heap_pop(balancer);
        const struct node *node = &balancer->nodes[nearest.node];
        if (nearest.node == goal || node->surplus < 0)
            return nearest.node;
        if (nearest.distance > node->distance)
            continue;
        for (uint32_t step = node->first_step; step != NO_STEP; step = balancer->next_step[step]) {
            struct offer offer = offer_of(balancer, step);
            uint32_t cost = offer.cost + (balancer->was_taken[step] ? COST_AGAIN : 0);
            if (offer.room)
                reach(balancer, step_end(balancer, step), step, nearest.distance + cost);
            balancer->work_left--;
        }
    }
    return NO_NODE;
}

static uint32_t step_before(const struct balancer *balancer, uint32_t step)
{
    return balancer->nodes[step_end(balancer, step ^ 1)].arrival;
}

/* Sends as much of `amount` as the way just found has room for, and returns that. */
static int64_t send(struct balancer *balancer, uint32_t goal, int64_t amount)
{
    uint32_t last = balancer->nodes[goal].arrival;
    for (uint32_t step = last; step != NO_STEP; step = step_before(balancer, step)) {
        int64_t room = offer_of(balancer, step).room;
        amount = room < amount ? room : amount;
    }
    for (uint32_t step = last; step != NO_STEP; step = step_before(balancer, step)) {
        int64_t *count = &balancer->counts[step / 2];
        *count = count_add(*count, step & 1 ? -amount : amount);
        balancer->was_taken[step] = true;
    }
    return amount;
}

static bool is_wrong(const struct graph *graph, const int64_t *counts, uint32_t arc)
{
    return counts[arc] < 0 && !flow_may_be_negative(graph, &graph->arcs[arc]);
}

static void raise_negatives(struct balancer *balancer)
{
    for (uint32_t i = 0; i < balancer->graph->arc_count; i++) {
        if (!is_wrong(balancer->graph, balancer->counts, i))
            continue;
        int64_t rise = magnitude(balancer->counts[i]);
        struct node *to = &balancer->nodes[step_end(balancer, 2 * i)];
        struct node *from = &balancer->nodes[step_end(balancer, 2 * i + 1)];
        to->surplus = count_add(to->surplus, rise);
        from->surplus = count_add(from->surplus, -rise);
        balancer->counts[i] = 0;
    }
}

/* A way always exists, since a surplus can be followed back to where it came from. */
static bool spread_surpluses(struct balancer *balancer)
{
    struct node *nodes = balancer->nodes;
    for (uint32_t start = 0; start < balancer->graph->block_count; start++) {
        while (nodes[start].surplus > 0) {
            uint32_t goal = find_way(balancer, start, NO_NODE);
            if (goal == NO_NODE)
                return false;
            int64_t lack = magnitude(nodes[goal].surplus), surplus = nodes[start].surplus;
            int64_t sent = send(balancer, goal, lack < surplus ? lack : surplus);
            nodes[start].surplus -= sent;
            nodes[goal].surplus += sent;
        }
    }
    return true;
}

/* Marks all that the flow leads to from this node. The heap's memory serves as a stack. */
static void mark_entered(struct balancer *balancer, uint32_t start)
{
    struct candidate *stack = balancer->heap;
    size_t depth = 0;
    balancer->nodes[start].entered = true;
    for (stack[depth++].node = start; depth > 0;) {
        uint32_t step = balancer->nodes[stack[--depth].node].first_step;
        for (; step != NO_STEP; step = balancer->next_step[step]) {
            int64_t count = balancer->counts[step / 2];
            uint32_t end = step_end(balancer, step);
            if ((step & 1 ? count < 0 : count > 0) && !balancer->nodes[end].entered) {
                balancer->nodes[end].entered = true;
                stack[depth++].node = end;
            }
        }
    }
}

static bool has_way(struct balancer *balancer, uint32_t start, uint32_t goal)
{
    return find_way(balancer, start, goal) == goal;
}

/* For a way that is known to exist, and that the flow needs to be balanced. */
static void lead_to_exit(struct balancer *balancer, uint32_t start)
{
    int64_t work_left = balancer->work_left;
    balancer->work_left = INT64_MAX;
    find_way(balancer, start, GRAPH_ENTRY);
    send(balancer, GRAPH_ENTRY, 1);
    balancer->work_left = work_left;
}

/* A thread that is still running may have left no trace but the counts of its loops. One path
 * visits them all. A loop with no way in or out has to stay as it is. */
static void enter_loops(struct balancer *balancer)
{
    uint32_t place = GRAPH_ENTRY;
    balancer->forward_only = true;
    for (uint32_t block = 0; block < balancer->graph->block_count; block++)
        balancer->nodes[block].entered = false;
    mark_entered(balancer, GRAPH_ENTRY);
    for (uint32_t i = 0; i < balancer->graph->arc_count; i++) {
        uint32_t block = flow_node(balancer->graph->arcs[i].from);
        if (balancer->counts[i] <= 0 || balancer->nodes[block].entered)
            continue;
        if (has_way(balancer, block, GRAPH_ENTRY) && has_way(balancer, place, block)) {
            send(balancer, block, 1);
            place = block;
        }
        mark_entered(balancer, block);
    }
    lead_to_exit(balancer, place);
}

/* True for nearly every function, and much cheaper than the lists of steps: no count is wrong, and
 * two passes in the order of the blocks find a way into each that ran. */
static bool is_plainly_sound(const struct graph *graph, const int64_t *counts,
                             enum balance_rule rule, bool *entered)
{
    entered[GRAPH_ENTRY] = true;
    for (uint32_t i = 0; i < graph->arc_count; i++) {
        const struct graph_arc *arc = &graph->arcs[i];
        if (!counts[i])
            continue;
        if (is_wrong(graph, counts, i))
            return false;
        entered[arc->to] |= entered[arc->from];
    }
    for (uint32_t i = 0; rule != BALANCE_TRIM && i < graph->arc_count; i++) {
        if (counts[i] && !entered[graph->arcs[i].from])
            return false;
        entered[graph->arcs[i].to] |= counts[i] > 0;
    }
    return true;
}

static bool list_steps(struct balancer *balancer, struct scratch *scratch)
{
    const struct graph *graph = balancer->graph;
    size_t steps = 2 * (size_t)graph->arc_count;
    balancer->nodes = SCRATCH_ARRAY(scratch, struct node, graph->block_count);
    balancer->next_step = SCRATCH_ARRAY(scratch, uint32_t, steps);
    balancer->was_taken = SCRATCH_ARRAY(scratch, bool, steps);
    balancer->heap = SCRATCH_ARRAY(scratch, struct candidate, steps + 1);
    if (!balancer->nodes || !balancer->next_step || !balancer->was_taken || !balancer->heap ||
        steps >= NO_STEP)
        return false;
    for (uint32_t block = 0; block < graph->block_count; block++)
        balancer->nodes[block].first_step = NO_STEP;
    for (uint32_t step = 0; step < steps; step++) {
        struct node *start = &balancer->nodes[step_end(balancer, step ^ 1)];
        balancer->next_step[step] = start->first_step;
        start->first_step = step;
    }
    return true;
}

bool balance_flow(const struct graph *graph, struct flow *flow, enum balance_rule rule,
                  struct scratch *scratch)
{
    bool *entered = SCRATCH_ARRAY(scratch, bool, graph->block_count);
    if (entered && is_plainly_sound(graph, flow->arcs, rule, entered))
        return true;

    struct balancer balancer = {
        .graph = graph,
        .counts = flow->arcs,
        .rule = rule,
        .work_left = WORK_FOR_ANY + (int64_t)graph->arc_count * WORK_FOR_EACH_ARC,
    };
    if (!list_steps(&balancer, scratch))
        return false;
    if (rule != BALANCE_TRIM &&
        !(balancer.proven = find_proven_arcs(graph, flow->arcs, balancer.work_left, scratch)))
        return false;
    raise_negatives(&balancer);
    if (!spread_surpluses(&balancer))
        for (uint32_t i = 0; i < graph->arc_count; i++)
            flow->arcs[i] = 0;
    else if (rule != BALANCE_TRIM)
        enter_loops(&balancer);
    flow_sum_blocks(graph, flow);
    if (rule == BALANCE_FOR_OPTIMISER && !flow->blocks[GRAPH_ENTRY]) {
        balancer.may_invent = true;
        enter_loops(&balancer);
        flow_sum_blocks(graph, flow);
    }
    return true;
}
