/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/renames.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace arctally {
namespace {

/* A score is the share of hashes in common, and a bonus for the same place of call. */
const double least_rename_score = 0.6, same_caller_bonus = 0.4, unchanged_score = 1.5;

/* With fewer hashes, two functions are too often alike by chance, and need the same caller. */
const size_t least_distinctive_hashes = 8;

/* How many hashes may be compared in one unit. */
const size_t rename_work_limit = size_t(20) * 1000 * 1000;

struct rename_candidate {
    double score;
    uint32_t newcomer, vanished;
};

/* The strict and the loose hash of each block, sorted. */
std::vector<uint32_t> hashes_of(const uint32_t *signatures, size_t count)
{
    std::vector<uint32_t> hashes;
    for (const uint32_t *signature = signatures; signature < signatures + count; signature++) {
        if (*signature) {
            hashes.push_back(*signature & ~SIGNATURE_NEGATED);
            hashes.push_back(*signature & ~(SIGNATURE_NEGATED | SIGNATURE_STRICT));
        }
    }
    std::sort(hashes.begin(), hashes.end());
    return hashes;
}

double share_in_common(const std::vector<uint32_t> &a, const std::vector<uint32_t> &b)
{
    std::vector<uint32_t> common;
    std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(common));
    return common.empty() ? 0 : 2.0 * double(common.size()) / double(a.size() + b.size());
}

class rename_finder {
public:
    rename_finder(const std::vector<newcomer> &new_ones,
                  const std::vector<const portable_function *> &old_ones)
        : newcomers(new_ones), vanished(old_ones)
    {
        for (const newcomer &one : newcomers) {
            const std::vector<uint32_t> &signatures = one.function->signatures;
            const graph shape = one.function->shape();
            std::vector<uint32_t> coarse(signatures.size());
            portable_coarsen(&shape, signatures.data(), coarse.data());
            by_digest[portable_digest(&shape, signatures.data())].push_back(
                uint32_t(hashes.size()));
            hashes.push_back(hashes_of(signatures.data(), signatures.size()));
            coarse_hashes.push_back(hashes_of(coarse.data(), coarse.size()));
        }
    }

    std::vector<rename_candidate> candidates()
    {
        std::vector<std::pair<int64_t, uint32_t>> hottest_first;
        for (uint32_t i = 0; i < vanished.size(); i++)
            hottest_first.emplace_back(-portable_weight(vanished[i]), i);
        std::sort(hottest_first.begin(), hottest_first.end());
        for (const auto &entry : hottest_first)
            add_unchanged(entry.second);
        for (const auto &entry : hottest_first)
            if (entry.first && work < rename_work_limit)
                add_changed(entry.second);
        return std::move(found);
    }

private:
    double bonus(uint32_t one, uint32_t call) const
    {
        return newcomers[one].former_callees.count(call) ? same_caller_bonus : 0;
    }

    void add_unchanged(uint32_t old_one)
    {
        const auto twins = by_digest.find(vanished[old_one]->digest);
        if (twins == by_digest.end() || work >= rename_work_limit)
            return;
        const uint32_t call = signature_of_call(vanished[old_one]->name);
        const bool ran = vanished[old_one]->flags & PORTABLE_RAN;
        for (const uint32_t one : twins->second) {
            work += least_distinctive_hashes;
            if (ran || bonus(one, call) > 0 || hashes[one].size() >= least_distinctive_hashes)
                found.push_back({unchanged_score + bonus(one, call), one, old_one});
        }
    }

    void add_changed(uint32_t old_one)
    {
        const portable_function &old_function = *vanished[old_one];
        const uint32_t call = signature_of_call(old_function.name);
        const std::vector<uint32_t> old_hashes =
            hashes_of(old_function.signatures, old_function.graph.block_count);
        for (uint32_t one = 0; one < newcomers.size(); one++) {
            const auto &new_hashes =
                (old_function.flags & PORTABLE_COARSE ? coarse_hashes : hashes)[one];
            work += new_hashes.size() + old_hashes.size() + 1;
            const double score = share_in_common(old_hashes, new_hashes) + bonus(one, call);
            if (score >= least_rename_score &&
                (bonus(one, call) > 0 || new_hashes.size() >= least_distinctive_hashes))
                found.push_back({score, one, old_one});
        }
    }

    const std::vector<newcomer> &newcomers;
    const std::vector<const portable_function *> &vanished;
    std::vector<std::vector<uint32_t>> hashes, coarse_hashes; /* For each newcomer. */
    std::map<uint32_t, std::vector<uint32_t>> by_digest;
    std::vector<rename_candidate> found;
    size_t work = 0;
};

} // namespace

std::vector<int> find_renames(const std::vector<newcomer> &newcomers,
                              const std::vector<const portable_function *> &vanished)
{
    std::vector<int> chosen(newcomers.size(), -1);
    if (vanished.empty())
        return chosen;
    std::vector<rename_candidate> candidates = rename_finder(newcomers, vanished).candidates();
    std::stable_sort(
        candidates.begin(), candidates.end(),
        [](const rename_candidate &a, const rename_candidate &b) { return a.score > b.score; });
    std::vector<bool> taken(vanished.size());
    for (const rename_candidate &candidate : candidates) {
        if (chosen[candidate.newcomer] < 0 && !taken[candidate.vanished]) {
            chosen[candidate.newcomer] = int(candidate.vanished);
            taken[candidate.vanished] = true;
        }
    }
    return chosen;
}

} // namespace arctally
