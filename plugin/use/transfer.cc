/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/transfer.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace arctally {
namespace {

/* Larger counts are scaled down to this before they are matched. */
const int64_t largest_matched_count = INT64_C(1) << 43;

/* The signatures of the function, in the form that the profile has. */
std::vector<uint32_t> comparable_signatures(const current_function &function,
                                            const portable_function &profiled)
{
    std::vector<uint32_t> signatures = function.signatures;
    const graph shape = function.shape();
    if (profiled.flags & PORTABLE_COARSE)
        portable_coarsen(&shape, signatures.data(), signatures.data());
    if (profiled.flags & PORTABLE_SHAPE_ONLY)
        signatures.assign(signatures.size(), 0);
    return signatures;
}

/* Whether GCC would take the counts as they are. Racing threads and scaling can unbalance them. */
bool is_consistent(const portable_function &profiled)
{
    const graph &shape = profiled.graph;
    std::vector<int64_t> surplus(shape.block_count);
    for (uint32_t i = 0; i < shape.arc_count; i++) {
        const graph_arc &arc = shape.arcs[i];
        const int64_t count = profiled.counts[i];
        const bool returns_twice =
            arc.fake && arc.to == GRAPH_EXIT && shape.ends_with_call[arc.from];
        if ((count < 0 && !returns_twice) || count >= PORTABLE_COUNT_LIMIT)
            return false;
        surplus[arc.from] = count_add(surplus[arc.from], -count);
        surplus[arc.to] = count_add(surplus[arc.to], count);
    }
    return std::all_of(surplus.begin() + GRAPH_EXIT + 1, surplus.end(),
                       [](int64_t left) { return left == 0; });
}

portable_site copy_of(const portable_site &site, scratch &memory)
{
    portable_site copy = site;
    copy.values = SCRATCH_ARRAY(&memory, tally_value, site.value_count);
    std::copy(site.values, site.values + site.value_count, copy.values);
    for (int64_t &word : copy.words)
        word = std::max<int64_t>(word, 0);
    return copy;
}

/* GCC demands that a site was reached exactly as often as its block. What cannot be accounted for
 * goes to the word for values that lead to no optimisation. */
void fit_to_block(portable_site &site, int64_t count)
{
    if (site.kind == COUNTER_AVERAGE || site.kind == COUNTER_IOR)
        return;
    const bool has_values = counter_has_values(site.kind);
    const auto sum_words = [&] {
        int64_t sum = 0;
        for (uint32_t i = 0; i < (has_values ? 1 : portable_site_words(site.kind)); i++)
            sum = count_add(sum, site.words[i]);
        return sum;
    };
    int64_t total = sum_words(), in_values = 0;
    for (uint32_t i = 0; i < site.value_count; i++)
        in_values = count_add(in_values, site.values[i].count);
    total = std::max(total, in_values);
    if (total == INT64_MAX)
        portable_site_scale(&site, 0, 1);
    else if (total)
        portable_site_scale(&site, count, total);
    site.words[site.kind == COUNTER_INTERVAL ? 2 : 0] += count - sum_words();
}

using site_place = std::pair<uint32_t, uint32_t>; /* The kind and the block. */

template <typename key_function>
std::map<site_place, std::vector<uint32_t>> group_sites(const portable_site *sites, size_t count,
                                                        key_function block_of)
{
    std::map<site_place, std::vector<uint32_t>> groups;
    for (uint32_t i = 0; i < count; i++)
        groups[{sites[i].kind, block_of(sites[i].block)}].push_back(i);
    return groups;
}

/* Sites correspond in order, where paired blocks have as many of a kind. With no pairing, the whole
 * function is taken for one block. */
void carry_sites(const current_function &function, const portable_function &profiled,
                 const pairing *pairs, transfer &result, scratch &memory)
{
    result.sites = function.sites;
    if (function.sites.empty() || result.counts.empty())
        return;
    auto old_groups = group_sites(profiled.sites, profiled.site_count, [&](uint32_t block) {
        return pairs ? pairs->then.blocks[block].partner : 0;
    });
    for (const auto &group : group_sites(function.sites.data(), function.sites.size(),
                                         [&](uint32_t block) { return pairs ? block : 0; })) {
        const std::vector<uint32_t> &old_sites = old_groups[group.first];
        for (size_t i = 0; i < old_sites.size() && old_sites.size() == group.second.size(); i++) {
            portable_site &site = result.sites[group.second[i]];
            site = copy_of(profiled.sites[old_sites[i]], memory);
            site.block = function.sites[group.second[i]].block;
        }
    }
    const std::vector<int64_t> counts = block_counts(function.shape(), result.counts.data());
    for (portable_site &site : result.sites)
        fit_to_block(site, counts[site.block]);
}

uint32_t paired_share(const portable_function &profiled, const linked_graph &then)
{
    const std::vector<int64_t> counts = block_counts(profiled.graph, profiled.counts);
    double paired = 0, all = 0;
    for (uint32_t block = GRAPH_EXIT + 1; block < counts.size(); block++) {
        const double count = then.is_empty(block) ? 0 : double(std::max<int64_t>(counts[block], 0));
        all += count;
        paired += then.blocks[block].partner != unpaired ? count : 0;
    }
    return all > 0 ? uint32_t(std::lround(FIT_WHOLE * paired / all)) : uint32_t(FIT_WHOLE);
}

/* Pairs each block with itself, to balance the counts of an unchanged function. */
pairing pair_in_place(const linked_graph &form)
{
    pairing pairs = {form, form, 1};
    for (uint32_t block = 0; block < form.blocks.size(); block++)
        if (!form.is_empty(block))
            pairs.then.blocks[block].partner = pairs.now.blocks[block].partner = block;
    return pairs;
}

bool is_too_large(const current_function &function, const portable_function &profiled)
{
    return std::max<size_t>(function.signatures.size(), profiled.graph.block_count) >
           matching_block_limit;
}

linked_graph comparable_graph(const current_function &function, const portable_function &profiled)
{
    return {function.shape(), comparable_signatures(function, profiled).data()};
}

/* `calls` is as for infer_counts. The sites are left to the caller. */
transfer transfer_paired(const current_function &function, portable_function profiled,
                         const pairing &pairs, int64_t calls, count_scale scale)
{
    std::vector<int64_t> counts(profiled.counts, profiled.counts + profiled.graph.arc_count);
    const int64_t largest = counts.empty() ? 0 : *std::max_element(counts.begin(), counts.end());
    for (int64_t &count : counts)
        if (largest > largest_matched_count && count > 0)
            count = count / (largest / largest_matched_count + 1) + 1;
    profiled.counts = counts.data();

    transfer result;
    result.counts = infer_counts(function, pairs, profiled, scale, calls);
    if (result.counts.empty())
        return result;
    result.share = paired_share(profiled, pairs.then);
    result.similarity = pairs.similarity;
    for (const linked_graph::block &block : pairs.now.blocks)
        result.old_signatures.push_back(
            block.partner == unpaired ? 0 : profiled.signatures[block.partner]);
    for (const linked_graph::block &block : pairs.then.blocks)
        result.was_found.push_back(block.partner != unpaired);
    return result;
}

transfer transfer_by_matching(const current_function &function, const portable_function &profiled,
                              bool is_same, count_scale scale, scratch &memory)
{
    if (is_too_large(function, profiled))
        return {};
    linked_graph then(profiled.graph, profiled.signatures);
    const pairing pairs = is_same
                              ? pair_in_place(then)
                              : pair_blocks(std::move(then), comparable_graph(function, profiled));
    transfer result = transfer_paired(function, profiled, pairs, 0, scale);
    carry_sites(function, profiled, is_same ? nullptr : &pairs, result, memory);
    if (is_same && !result.counts.empty())
        result.share = FIT_EXACT;
    return result;
}

} // namespace

bool is_unchanged(const current_function &function, const portable_function &profiled)
{
    const graph shape = function.shape();
    return portable_digest(&shape, comparable_signatures(function, profiled).data()) ==
               profiled.digest &&
           (!(profiled.flags & PORTABLE_RAN) || portable_same_shape(&shape, &profiled.graph));
}

transfer transfer_counts(const current_function &function, const portable_function &profiled,
                         count_scale scale, scratch &memory)
{
    const bool is_same = is_unchanged(function, profiled), ran = profiled.flags & PORTABLE_RAN;
    if (ran && !is_same && profiled.flags & PORTABLE_SHAPE_ONLY)
        return {};
    if (ran && !(is_same && is_consistent(profiled)))
        return transfer_by_matching(function, profiled, is_same, scale, memory);
    transfer result;
    result.counts.resize(function.arcs.size());
    if (ran)
        std::copy(profiled.counts, profiled.counts + result.counts.size(), result.counts.begin());
    carry_sites(function, profiled, nullptr, result, memory);
    result.share = is_same ? FIT_EXACT : FIT_WHOLE;
    result.similarity = is_same;
    return result;
}

transfer transfer_extracted(const current_function &function, int64_t calls,
                            const portable_function &profiled, const transfer &of_caller,
                            count_scale scale, scratch &memory)
{
    if (of_caller.was_found.empty() || is_too_large(function, profiled))
        return {};
    linked_graph then(profiled.graph, profiled.signatures);
    for (size_t block = GRAPH_EXIT + 1; block < then.blocks.size(); block++)
        if (of_caller.was_found[block])
            then.blocks[block].partner = paired_elsewhere;
    const pairing pairs =
        pair_extracted_blocks(std::move(then), comparable_graph(function, profiled));
    transfer result = transfer_paired(function, profiled, pairs, calls, scale);
    carry_sites(function, profiled, &pairs, result, memory);
    return result;
}

transfer transfer_guesses(const current_function &function, int64_t calls, count_scale scale,
                          scratch &memory)
{
    const portable_function nothing = {};
    if (is_too_large(function, nothing))
        return {};
    const pairing no_pairs = {{nothing.graph, nullptr}, comparable_graph(function, nothing), 0};
    transfer result = transfer_paired(function, nothing, no_pairs, calls, scale);
    carry_sites(function, nothing, &no_pairs, result, memory);
    return result;
}

void add_transfer(transfer &sum, const transfer &more, scratch &memory)
{
    for (size_t i = 0; i < sum.counts.size(); i++)
        sum.counts[i] = count_add(sum.counts[i], more.counts[i]);
    for (size_t i = 0; i < sum.sites.size(); i++)
        portable_site_add(&sum.sites[i], &more.sites[i], &memory);
}

} // namespace arctally
