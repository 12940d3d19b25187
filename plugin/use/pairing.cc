/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/pairing.h"

#include <algorithm>

namespace arctally {
namespace {

/* What two blocks must have in common to be paired. */
enum class likeness { neighbourhood, strict, loose, place };

/* How many unpaired blocks may be passed over in the order of the source. */
const int alignment_window = 8;

/* An edited block is judged by so many steps after it. Each step weakens the evidence. */
const int lookahead = 3;
const double fading = 0.8, least_resemblance = 0.15;

uint32_t bits_of(uint32_t signature, likeness level)
{
    const uint32_t kind = SIGNATURE_TEST | SIGNATURE_CALL;
    return signature & (level == likeness::place   ? kind
                        : level == likeness::loose ? kind | SIGNATURE_LOOSE
                                                   : ~uint32_t(SIGNATURE_NEGATED));
}

uint64_t key_of(const linked_graph &form, uint32_t number, likeness level)
{
    const linked_graph::block &block = form.blocks[number];
    uint64_t key = bits_of(block.signature, level);
    if (level != likeness::neighbourhood)
        return key;
    for (const linked_graph::way &way : block.ways)
        key += checksum_number(1, bits_of(form.blocks[way.to].signature, level));
    for (const uint32_t source : block.sources)
        key += checksum_number(2, bits_of(form.blocks[source].signature, level));
    return key;
}

bool is_free(const linked_graph &form, uint32_t number)
{
    return form.blocks[number].partner == unpaired && !form.is_empty(number);
}

std::vector<uint32_t> successors_of(const linked_graph::block &block)
{
    std::vector<uint32_t> numbers;
    numbers.reserve(block.ways.size());
    for (const linked_graph::way &way : block.ways)
        numbers.push_back(way.to);
    return numbers;
}

std::vector<uint32_t> filled_blocks(const linked_graph &form)
{
    std::vector<uint32_t> numbers;
    for (uint32_t i = GRAPH_EXIT + 1; i < form.blocks.size(); i++)
        if (!form.is_empty(i))
            numbers.push_back(i);
    return numbers;
}

using keyed_block = std::pair<uint64_t, uint32_t>;

/* The free blocks whose keys no other of them has, sorted by key. */
std::vector<keyed_block> unique_blocks(const linked_graph &form,
                                       const std::vector<uint32_t> &numbers, likeness level)
{
    std::vector<keyed_block> all, unique;
    for (const uint32_t number : numbers)
        if (is_free(form, number))
            all.emplace_back(key_of(form, number, level), number);
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    for (size_t i = 0; i < all.size(); i++)
        if ((i == 0 || all[i - 1].first != all[i].first) &&
            (i + 1 == all.size() || all[i + 1].first != all[i].first))
            unique.push_back(all[i]);
    return unique;
}

class block_pairer {
public:
    explicit block_pairer(pairing &result) : pairs(result), then(result.then), now(result.now) {}

    /* An extract is a function that may be made of some of the old blocks. */
    void run(bool is_extract)
    {
        if (!is_extract)
            join(GRAPH_ENTRY, GRAPH_ENTRY);
        join(GRAPH_EXIT, GRAPH_EXIT);
        const size_t ends = joined.size();
        const std::vector<uint32_t> all_then = filled_blocks(then), all_now = filled_blocks(now);
        for (const likeness level : {likeness::neighbourhood, likeness::strict, likeness::loose}) {
            const likeness nearby = std::max(level, likeness::strict);
            if (level == likeness::loose)
                spread(nearby);
            /* Among the many blocks of a larger function, a loose hash is often met by chance. */
            if (!is_extract || level != likeness::loose)
                join_unique(all_then, all_now, level);
            spread(nearby);
            if (level != likeness::neighbourhood) {
                align(level);
                spread(nearby);
            }
        }
        const size_t by_contents = joined.size() - ends;
        spread(likeness::place);
        const size_t size = (is_extract ? all_now : all_then).size() + all_now.size();
        pairs.similarity = size ? double(by_contents + joined.size() - ends) / double(size) : 1;
    }

private:
    void join(uint32_t old_block, uint32_t new_block)
    {
        then.blocks[old_block].partner = new_block;
        now.blocks[new_block].partner = old_block;
        joined.push_back(new_block);
    }

    bool are_alike(uint32_t old_block, uint32_t new_block, likeness level) const
    {
        return is_free(then, old_block) && is_free(now, new_block) &&
               key_of(then, old_block, level) == key_of(now, new_block, level);
    }

    void join_unique(const std::vector<uint32_t> &old_blocks,
                     const std::vector<uint32_t> &new_blocks, likeness level)
    {
        const std::vector<keyed_block> old_keys = unique_blocks(then, old_blocks, level);
        if (old_keys.empty())
            return;
        for (const keyed_block &key : unique_blocks(now, new_blocks, level)) {
            const auto found =
                std::lower_bound(old_keys.begin(), old_keys.end(), keyed_block(key.first, 0));
            if (found != old_keys.end() && found->first == key.first)
                join(found->second, key.second);
        }
    }

    /* How much speaks for pairing two blocks, from 0 to 1: their own contents, or else what follows
     * them within `depth` steps. */
    double resemblance(uint32_t old_block, uint32_t new_block, int depth) const
    {
        if (then.blocks[old_block].partner == new_block)
            return 1;
        if (!is_free(then, old_block) || !is_free(now, new_block))
            return 0;
        if (are_alike(old_block, new_block, likeness::loose))
            return fading;
        return depth > 0 ? fading * onward_resemblance(old_block, new_block, depth - 1) : 0;
    }

    /* The mean resemblance of their successors, taken in order or, of two, the other way round. */
    double resemblance_of_ways(uint32_t old_block, uint32_t new_block, bool crossed,
                               int depth) const
    {
        const auto &old_ways = then.blocks[old_block].ways, &ways = now.blocks[new_block].ways;
        if (old_ways.size() != ways.size() || ways.size() > 2 || (crossed && ways.size() != 2))
            return 0;
        double sum = 0;
        for (size_t i = 0; i < ways.size(); i++)
            sum += resemblance(old_ways[crossed ? 1 - i : i].to, ways[i].to, depth) /
                   double(ways.size());
        return sum;
    }

    double onward_resemblance(uint32_t old_block, uint32_t new_block, int depth) const
    {
        return std::max(resemblance_of_ways(old_block, new_block, false, depth),
                        resemblance_of_ways(old_block, new_block, true, depth));
    }

    /* Blocks with other contents are paired only if that cannot mislead: they do not branch, they
     * are both switches, or they lead to the same place. */
    bool leads_alike(uint32_t old_block, uint32_t new_block) const
    {
        const size_t old_ways = then.blocks[old_block].ways.size();
        const size_t ways = now.blocks[new_block].ways.size();
        if (old_ways != 2 || ways != 2)
            return old_ways == ways || (old_ways > 2 && ways > 2);
        return onward_resemblance(old_block, new_block, lookahead) >= least_resemblance;
    }

    /* Whether a paired block's two ways correspond to its partner's the other way round. */
    bool is_crossed(uint32_t number) const
    {
        const uint32_t old_block = now.blocks[number].partner;
        const int depth = pairs.tests_alike(number) ? 0 : lookahead;
        const double straight = resemblance_of_ways(old_block, number, false, depth);
        const double crossed = resemblance_of_ways(old_block, number, true, depth);
        if (straight == crossed && pairs.tests_alike(number))
            return pairs.way_then(number, 0) == 1;
        return crossed > straight;
    }

    void join_if_alike(uint32_t old_block, uint32_t new_block, likeness level)
    {
        if (are_alike(old_block, new_block, level) &&
            (level != likeness::place || leads_alike(old_block, new_block)))
            join(old_block, new_block);
    }

    void spread_from(uint32_t number, likeness level)
    {
        const linked_graph::block &block = now.blocks[number];
        const linked_graph::block &old_block = then.blocks[block.partner];
        if (level != likeness::place) {
            join_unique(successors_of(old_block), successors_of(block), level);
            join_unique(old_block.sources, block.sources, level);
        } else if (block.sources.size() == 1 && old_block.sources.size() == 1) {
            join_if_alike(old_block.sources[0], block.sources[0], level);
        }
        if (block.ways.size() != old_block.ways.size())
            return;
        const bool crossed = block.ways.size() == 2 && is_crossed(number);
        for (size_t i = 0; i < block.ways.size(); i++)
            join_if_alike(old_block.ways[crossed ? 1 - i : i].to, block.ways[i].to, level);
    }

    void spread(likeness level)
    {
        /* The list grows meanwhile. */
        for (size_t done = 0; done < joined.size();)
            spread_from(joined[done++], level);
    }

    /* Looks for each free block among the old ones that follow its predecessor's partner. */
    void align(likeness level)
    {
        uint32_t last = GRAPH_EXIT;
        for (uint32_t number = GRAPH_EXIT + 1; number < now.blocks.size(); number++) {
            int passed = 0;
            for (uint32_t old_block = last + 1;
                 is_free(now, number) && old_block < then.blocks.size() &&
                 passed < alignment_window && then.blocks[old_block].partner == unpaired;
                 old_block++) {
                passed += !then.is_empty(old_block);
                if (are_alike(old_block, number, level))
                    join(old_block, number);
            }
            if (now.blocks[number].partner != unpaired)
                last = now.blocks[number].partner;
        }
    }

    pairing &pairs;
    linked_graph &then, &now;
    std::vector<uint32_t> joined; /* The blocks of `now` that have a partner. */
};

/* For each block, the first one from there on that is not empty. A loop of empty blocks ends at one
 * of them. */
std::vector<uint32_t> past_empty_blocks(const linked_graph &form)
{
    std::vector<uint32_t> ends(form.blocks.size(), unpaired), chain;
    for (uint32_t start = 0; start < ends.size(); start++) {
        uint32_t at = start;
        for (chain.clear(); ends[at] == unpaired;) {
            ends[at] = at;
            chain.push_back(at);
            if (form.is_empty(at))
                at = form.blocks[at].ways[0].to;
        }
        for (const uint32_t passed : chain)
            ends[passed] = ends[at];
    }
    return ends;
}

} // namespace

linked_graph::linked_graph(const graph &shape, const uint32_t *signatures)
    : blocks(shape.block_count)
{
    for (uint32_t i = 0; i < shape.block_count; i++)
        blocks[i].signature = signatures[i];
    for (uint32_t i = 0; i < shape.arc_count; i++) {
        const graph_arc &arc = shape.arcs[i];
        if (!arc.fake)
            blocks[arc.from].ways.push_back({i, arc.to});
        else if (arc.from == GRAPH_ENTRY)
            blocks[arc.to].fake_entry = i;
        else
            blocks[arc.from].fake_exit = i;
    }
    const std::vector<uint32_t> ends = past_empty_blocks(*this);
    for (uint32_t i = 0; i < shape.block_count; i++) {
        for (way &out : blocks[i].ways) {
            out.to = ends[out.to];
            if (!is_empty(i))
                blocks[out.to].sources.push_back(i);
        }
    }
}

bool pairing::tests_alike(uint32_t block_now) const
{
    const linked_graph::block &block = now.blocks[block_now],
                              &old_block = then.blocks[block.partner];
    return block.signature & SIGNATURE_TEST && block.signature & SIGNATURE_STRICT &&
           bits_of(block.signature ^ old_block.signature, likeness::strict) == 0 &&
           block.ways.size() == 2 && old_block.ways.size() == 2;
}

size_t pairing::way_then(uint32_t block_now, size_t way_now) const
{
    const linked_graph::block &block = now.blocks[block_now];
    return (block.signature ^ then.blocks[block.partner].signature) & SIGNATURE_NEGATED
               ? 1 - way_now
               : way_now;
}

pairing pair_blocks(linked_graph then, linked_graph now)
{
    pairing result = {std::move(then), std::move(now), 0};
    block_pairer(result).run(false);
    return result;
}

pairing pair_extracted_blocks(linked_graph then, linked_graph now)
{
    pairing result = {std::move(then), std::move(now), 0};
    block_pairer(result).run(true);
    return result;
}

} // namespace arctally
