/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/callees.h"

#include <algorithm>

namespace arctally {
namespace {

/* The share of a new function that must be found among its caller's lost blocks. */
const double least_similarity_of_extract = 0.3;

/* So many new functions of a unit are compared with their callers, which may be large. */
const int most_extractions = 64;

/* Counts pass down so many levels of new functions. */
const int deepest_new_call = 3;

/* Guesses become counts only with so many times count_scale::hot calls. With fewer, GCC would
 * optimise for size a branch that it expects once in a hundred calls. */
const int64_t least_heat_for_guesses = 25;

bool has_loop(const current_function &function)
{
    return std::any_of(function.estimates.begin(), function.estimates.end(),
                       [](const block_estimate &block) { return block.loop_depth > 0; });
}

bool never_ran(const function_fit &fit)
{
    return fit.has_counts() && std::all_of(fit.carried.counts.begin(), fit.carried.counts.end(),
                                           [](int64_t count) { return count == 0; });
}

/* The calls of one function, from those that have changed and have counts. */
struct incoming_calls {
    int64_t total = 0, hottest = 0;
    uint32_t hottest_caller = 0;
};

class callee_fitter {
public:
    callee_fitter(const std::vector<current_function> &current, std::vector<function_fit> &found,
                  count_scale profile_scale, scratch &store)
        : functions(current), fits(found), scale(profile_scale), memory(store)
    {
    }

    void run()
    {
        wake_callees();
        std::vector<incoming_calls> calls = count_incoming_calls();
        for (int depth = 0; depth < deepest_new_call && fit_hot_callees(calls); depth++)
            calls = count_incoming_calls();

        /* GCC scales the guesses of an inlined function by the count of the call, so the loops of a
         * new function that is called a few times would be optimised for size. */
        for (uint32_t i = 0; i < functions.size(); i++)
            fits[i].forbids_inlining = !fits[i].has_counts() && calls[i].hottest > 0 &&
                                       calls[i].hottest < scale.hot && has_loop(functions[i]);
    }

private:
    /* The count of each of the function's calls. One with no counts is taken to make each once. */
    std::vector<int64_t> call_counts(uint32_t number) const
    {
        const current_function &function = functions[number];
        std::vector<int64_t> counts(function.calls.size(), 1);
        if (fits[number].has_counts() && !counts.empty()) {
            const std::vector<int64_t> blocks =
                block_counts(function.shape(), fits[number].carried.counts.data());
            for (size_t i = 0; i < counts.size(); i++)
                counts[i] = blocks[function.calls[i].block];
        }
        return counts;
    }

    std::vector<incoming_calls> count_incoming_calls() const
    {
        std::vector<incoming_calls> all(functions.size());
        for (uint32_t caller = 0; caller < functions.size(); caller++) {
            if (!fits[caller].has_counts() || fits[caller].is_exact())
                continue;
            const std::vector<int64_t> counts = call_counts(caller);
            for (size_t i = 0; i < counts.size(); i++) {
                incoming_calls &calls = all[functions[caller].calls[i].callee];
                calls.total = count_add(calls.total, counts[i]);
                if (counts[i] > calls.hottest)
                    calls = {calls.total, counts[i], caller};
            }
        }
        return all;
    }

    /* True if any function got counts. */
    bool fit_hot_callees(const std::vector<incoming_calls> &calls)
    {
        bool has_fitted = false;
        for (uint32_t i = 0; i < functions.size(); i++) {
            if (fits[i].has_counts() || calls[i].total < scale.hot)
                continue;
            if (!fit_extracted(i, calls[i]) && calls[i].total / least_heat_for_guesses >= scale.hot)
                fits[i].carried = transfer_guesses(functions[i], calls[i].total, scale, memory);
            has_fitted |= fits[i].has_counts();
        }
        return has_fitted;
    }

    bool fit_extracted(uint32_t number, const incoming_calls &calls)
    {
        function_fit &fit = fits[number], &caller = fits[calls.hottest_caller];
        if (!caller.donor.function || extractions++ >= most_extractions)
            return false;
        transfer extracted = transfer_extracted(
            functions[number], calls.total, *caller.donor.function, caller.carried, scale, memory);
        if (extracted.counts.empty() || extracted.similarity < least_similarity_of_extract)
            return false;
        caller.carried.was_found = extracted.was_found;
        fit.donor = caller.donor;
        fit.uses.push_back({fit.donor.part, fit.donor.number, extracted.share});
        fit.carried = std::move(extracted);
        return true;
    }

    /* Whether a function is new or has another graph. Other statements are not enough, since a
     * blank line changes those that hold __LINE__. Inline functions and templates are left out,
     * since they change with the compiler's library. */
    bool unit_has_changed() const
    {
        for (size_t i = 0; i < functions.size(); i++) {
            const graph shape = functions[i].shape();
            const portable_function *profiled = fits[i].donor.function;
            const bool has_changed = !profiled || (profiled->flags & PORTABLE_RAN &&
                                                   !portable_same_shape(&shape, &profiled->graph));
            if (has_changed && !(functions[i].flags & PORTABLE_SHARED))
                return true;
        }
        return false;
    }

    /* Takes the zeros away from each function that never ran, and that changed code may now call.
     * Calls from other units cannot be seen. So once this unit has changed, the others are taken to
     * have changed too. Until then, it must compile as it would with a fresh profile. */
    void wake_callees()
    {
        const bool may_have_new_callers = unit_has_changed();
        std::vector<uint32_t> callers;
        std::vector<bool> may_run(functions.size());
        const auto wake = [&](uint32_t number) {
            if (never_ran(fits[number]))
                fits[number].carried = {};
            may_run[number] = true;
            callers.push_back(number);
        };
        for (uint32_t i = 0; i < functions.size(); i++)
            if ((fits[i].has_counts() && !never_ran(fits[i])) ||
                (functions[i].has_unseen_callers() &&
                 (may_have_new_callers || !fits[i].is_exact())))
                wake(i);
        while (!callers.empty()) {
            const uint32_t caller = callers.back();
            callers.pop_back();
            const std::vector<int64_t> counts = call_counts(caller);
            for (size_t i = 0; i < counts.size(); i++) {
                const uint32_t callee = functions[caller].calls[i].callee;
                const bool is_as_trained = fits[caller].is_exact() && fits[callee].has_counts();
                if (counts[i] > 0 && !may_run[callee] && !is_as_trained)
                    wake(callee);
            }
        }
    }

    const std::vector<current_function> &functions;
    std::vector<function_fit> &fits;
    const count_scale scale;
    scratch &memory;
    int extractions = 0;
};

} // namespace

void fit_callees(const std::vector<current_function> &functions, std::vector<function_fit> &fits,
                 count_scale scale, scratch &memory)
{
    callee_fitter(functions, fits, scale, memory).run();
}

} // namespace arctally
