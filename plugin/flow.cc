/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/flow.h"

#include <algorithm>
#include <numeric>

namespace arctally {
namespace {

class partition {
public:
    explicit partition(uint32_t size) : parents(size)
    {
        std::iota(parents.begin(), parents.end(), 0);
    }

    uint32_t find(uint32_t node)
    {
        while (parents[node] != node)
            node = parents[node] = parents[parents[node]];
        return node;
    }

    /* Returns whether the two were apart. The lower number names the set, so `outside` keeps its.
     */
    bool join(uint32_t a, uint32_t b)
    {
        a = find(a);
        b = find(b);
        parents[std::max(a, b)] = std::min(a, b);
        return a != b;
    }

private:
    std::vector<uint32_t> parents;
};

const uint32_t unnumbered = UINT32_MAX;

/* Numbers nodes outwards from a root. Stamped arcs may have cut the tree into several; one node of
 * each can be taken for `outside`, since its balance follows from the others'. */
std::vector<uint32_t> number_nodes(uint32_t node_count, const std::vector<flow_plan::link> &links,
                                   flow_plan &plan)
{
    std::vector<std::vector<const flow_plan::link *>> touching(node_count);
    for (const flow_plan::link &link : links) {
        touching[link.from].push_back(&link);
        touching[link.to].push_back(&link);
    }
    std::vector<uint32_t> numbers(node_count, unnumbered), pending;
    for (uint32_t root = 0; root < node_count; root++) {
        if (numbers[root] != unnumbered)
            continue;
        numbers[root] = outside;
        for (pending = {root}; !pending.empty();) {
            const uint32_t node = pending.back();
            pending.pop_back();
            for (const flow_plan::link *link : touching[node]) {
                const uint32_t other = link->from == node ? link->to : link->from;
                if (numbers[other] != unnumbered)
                    continue;
                numbers[other] = static_cast<uint32_t>(plan.tree.size() + 1);
                plan.tree.push_back({link->arc, numbers[link->from], numbers[link->to]});
                pending.push_back(other);
            }
        }
    }
    return numbers;
}

/* Builds the tree from each arc in `order` that closes no cycle. */
flow_plan plan_in_order(uint32_t node_count, const std::vector<flow_arc> &arcs,
                        const std::vector<uint32_t> &order)
{
    partition connected(node_count), shrunk(node_count);
    std::vector<bool> in_tree(arcs.size());
    for (const uint32_t i : order) {
        in_tree[i] = !arcs[i].stamped && connected.join(arcs[i].from, arcs[i].to);
        if (in_tree[i] && arcs[i].targets.empty())
            shrunk.join(arcs[i].from, arcs[i].to);
    }
    std::vector<flow_plan::link> links;
    for (uint32_t i = 0; i < arcs.size(); i++)
        if (in_tree[i] && !arcs[i].targets.empty())
            links.push_back({i, shrunk.find(arcs[i].from), shrunk.find(arcs[i].to)});

    flow_plan plan;
    const std::vector<uint32_t> numbers = number_nodes(node_count, links, plan);
    for (uint32_t i = 0; i < arcs.size(); i++) {
        const uint32_t from = numbers[shrunk.find(arcs[i].from)];
        const uint32_t to = numbers[shrunk.find(arcs[i].to)];
        /* A chord needs no counter if no arc of the cycle that it closes has a target. */
        if (!in_tree[i] && (from != to || !arcs[i].targets.empty())) {
            plan.chords.push_back({i, from, to});
            plan.cost += arcs[i].cost;
        }
    }
    return plan;
}

/* For each node, the costliest arc into it that closes no cycle of a depth-first search from
 * outside. Together they are a tree whose arcs all lead away from there. */
std::vector<bool> find_entrances(uint32_t node_count, const std::vector<flow_arc> &arcs)
{
    std::vector<std::vector<uint32_t>> unfollowed(node_count);
    for (uint32_t i = 0; i < arcs.size(); i++)
        unfollowed[arcs[i].from].push_back(i);
    std::vector<uint32_t> best(node_count, unnumbered), path = {outside};
    std::vector<bool> on_path(node_count), is_entrance(arcs.size());
    on_path[outside] = true;
    while (!path.empty()) {
        std::vector<uint32_t> &ways = unfollowed[path.back()];
        if (ways.empty()) {
            on_path[path.back()] = false;
            path.pop_back();
            continue;
        }
        const uint32_t arc = ways.back(), to = arcs[arc].to;
        ways.pop_back();
        if (on_path[to])
            continue;
        if (best[to] == unnumbered) {
            path.push_back(to);
            on_path[to] = true;
        }
        if (best[to] == unnumbered || arcs[arc].cost > arcs[best[to]].cost)
            best[to] = arc;
    }
    for (const uint32_t arc : best)
        if (arc != unnumbered)
            is_entrance[arc] = true;
    return is_entrance;
}

} // namespace

/* Each arc of such a tree is what leaves its end, less the chords that enter there. A thread that
 * has not left yet can only make that smaller. */
flow_plan plan_lower_bounds(uint32_t node_count, const std::vector<flow_arc> &arcs)
{
    const std::vector<bool> is_entrance = find_entrances(node_count, arcs);
    std::vector<uint32_t> order(arcs.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(), [&](uint32_t i) { return is_entrance[i]; });
    return plan_in_order(node_count, arcs, order);
}

/* The costliest tree is the best for deriving every arc, but only some are wanted. A tree that
 * takes the others first needs no chord among them, and is sometimes better. */
flow_plan plan_counters(uint32_t node_count, const std::vector<flow_arc> &arcs)
{
    std::vector<uint32_t> order(arcs.size());
    std::iota(order.rbegin(), order.rend(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](uint32_t a, uint32_t b) { return arcs[a].cost > arcs[b].cost; });
    const flow_plan by_cost = plan_in_order(node_count, arcs, order);
    std::stable_partition(order.begin(), order.end(),
                          [&](uint32_t i) { return arcs[i].targets.empty() && arcs[i].cost > 0; });
    const flow_plan by_need = plan_in_order(node_count, arcs, order);
    return by_need.cost < by_cost.cost ? by_need : by_cost;
}

} // namespace arctally
