/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/circulation.h"

#include <algorithm>
#include <queue>

namespace arctally {
namespace {

const int64_t unbounded = INT64_MAX;

/* The price of each unit of change. One class outweighs a long path of the class below it. */
const int64_t price_following = 1, price_within_slack = 4, price_estimated = 1 << 10,
              price_measured = 1 << 20, price_escape = 1 << 24, price_below_least = 1 << 30;
const int64_t slack_divisor = 8;

/* How far a count can move at one price. */
struct stretch {
    int64_t price, room;
};

/* The cost of an arc's count, as five straight pieces. */
class cost_curve {
public:
    cost_curve(const wanted_arc &arc, int64_t least)
    {
        const int64_t wanted = arc.count, slack = wanted / slack_divisor;
        int64_t near = price_within_slack, far = price_measured;
        if (arc.level == trust::follows) {
            near = far = price_following;
            least = 0;
        } else if (arc.level == trust::estimated) {
            near = far = price_estimated;
        } else if (arc.level == trust::escape) {
            far = price_escape;
        }
        least = std::min(least, wanted);
        /* To make hot code cold does more harm than the contrary, so it costs twice as much. */
        pieces = {{least, std::max(least, wanted - slack), wanted, wanted + slack, unbounded},
                  {-price_below_least, -2 * far, -near, near, far}};
    }

    stretch up(int64_t count) const
    {
        int i = 0;
        while (count >= pieces.ends[i])
            i++;
        return {pieces.slopes[i], pieces.ends[i] - count};
    }

    stretch down(int64_t count) const
    {
        int i = 0;
        while (count > pieces.ends[i])
            i++;
        return {-pieces.slopes[i], count - (i ? pieces.ends[i - 1] : 0)};
    }

private:
    struct {
        int64_t ends[5], slopes[5];
    } pieces;
};

/* Every arc starts at its wanted count, where its cost is least. Each surplus that this leaves is
 * then sent along the cheapest path to a node that lacks some. */
class flow_balancer {
public:
    flow_balancer(std::vector<wanted_arc> &wanted, uint32_t node_count, int64_t least)
        : arcs(wanted), nodes(node_count)
    {
        curves.reserve(arcs.size());
        for (uint32_t i = 0; i < arcs.size(); i++) {
            curves.emplace_back(arcs[i], least);
            nodes[arcs[i].from].moves.push_back({i, true});
            nodes[arcs[i].to].moves.push_back({i, false});
            nodes[arcs[i].from].surplus -= arcs[i].count;
            nodes[arcs[i].to].surplus += arcs[i].count;
        }
    }

    bool run(uint64_t work_limit)
    {
        for (uint32_t start = 0; start < nodes.size(); start++) {
            for (uint32_t end; nodes[start].surplus > 0; send(start, end))
                if (!find_path(start, end) || work > work_limit)
                    return false;
        }
        return true;
    }

private:
    /* Along an arc, which raises its count, or against it, which lowers it. */
    struct move {
        uint32_t arc;
        bool along;
    };

    struct node {
        std::vector<move> moves;
        int64_t surplus = 0;
        int64_t potential = 0; /* Keeps every price that a search sees from being negative. */
        int64_t distance = 0;
        uint64_t search = 0; /* The search that `distance` and `reached_by` belong to. */
        move reached_by = {};
    };

    stretch price_of(move step) const
    {
        const int64_t count = arcs[step.arc].count;
        return step.along ? curves[step.arc].up(count) : curves[step.arc].down(count);
    }

    uint32_t start_of(move step) const
    {
        return step.along ? arcs[step.arc].from : arcs[step.arc].to;
    }
    uint32_t end_of(move step) const
    {
        return step.along ? arcs[step.arc].to : arcs[step.arc].from;
    }

    /* Dijkstra's search, which stops at the first node that lacks something. */
    bool find_path(uint32_t start, uint32_t &end)
    {
        /* The distance is negated, since the queue gives its largest entry first. */
        std::priority_queue<std::pair<int64_t, uint32_t>> queue;
        std::vector<uint32_t> settled;
        nodes[start].search = ++searches;
        nodes[start].distance = 0;
        for (queue.push({0, start}); !queue.empty();) {
            const int64_t distance = -queue.top().first;
            const node &here = nodes[end = queue.top().second];
            queue.pop();
            if (distance > here.distance)
                continue;
            if (here.surplus < 0) {
                for (const uint32_t passed : settled)
                    nodes[passed].potential += nodes[passed].distance - distance;
                return true;
            }
            settled.push_back(end);
            work += here.moves.size();
            for (const move step : here.moves) {
                const stretch cost = price_of(step);
                node &next = nodes[end_of(step)];
                const int64_t further = distance + cost.price + here.potential - next.potential;
                if (!cost.room || (next.search == searches && next.distance <= further))
                    continue;
                next.search = searches;
                next.distance = further;
                next.reached_by = step;
                queue.push({-further, end_of(step)});
            }
        }
        return false;
    }

    void send(uint32_t start, uint32_t end)
    {
        int64_t amount = std::min(nodes[start].surplus, -nodes[end].surplus);
        for (uint32_t at = end; at != start; at = start_of(nodes[at].reached_by))
            amount = std::min(amount, price_of(nodes[at].reached_by).room);
        for (uint32_t at = end; at != start; at = start_of(nodes[at].reached_by))
            arcs[nodes[at].reached_by.arc].count += nodes[at].reached_by.along ? amount : -amount;
        nodes[start].surplus -= amount;
        nodes[end].surplus += amount;
    }

    std::vector<wanted_arc> &arcs;
    std::vector<cost_curve> curves;
    std::vector<node> nodes;
    uint64_t searches = 0, work = 0;
};

} // namespace

bool circulate(std::vector<wanted_arc> &arcs, uint32_t node_count, int64_t least,
               uint64_t work_limit)
{
    return flow_balancer(arcs, node_count, least).run(work_limit);
}

} // namespace arctally
