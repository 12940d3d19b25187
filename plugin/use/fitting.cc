/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/fitting.h"

#include "plugin/use/callees.h"
#include "plugin/use/renames.h"

#include <algorithm>
#include <cstring>

namespace arctally {
namespace {

/* How alike a function must be to one that is surely its former self, and to one that may only
 * happen to have its name. Below that, GCC's estimates are the better guess. */
const double least_similarity_of_self = 0.25, least_similarity_of_namesake = 0.55;

/* A function with less of its counts, in percent, may have lost its code to another. */
const uint32_t least_surviving_share = 50;

/* Of the forms of one function, only so many of the hottest are matched. */
const size_t most_forms = 8;

/* GCC's defaults for the parameters unlikely-bb-count-fraction and hot-bb-count-fraction. */
const int64_t unlikely_fraction = 20, hot_fraction = 10000;

count_scale scale_of(gcda_summary summary)
{
    const int64_t runs = std::min<int64_t>(std::max<int64_t>(summary.runs, 1), UINT32_MAX);
    const int64_t largest = std::min<int64_t>(std::max<int64_t>(summary.sum_max, 1), UINT32_MAX);
    count_scale scale;
    scale.least = (runs + unlikely_fraction - 1) / unlikely_fraction;
    /* GCC's own threshold, with room for a loop's branches to pass it too. */
    scale.hot = std::max(4 * (largest / hot_fraction), 100 * runs);
    return scale;
}

template <typename predicate> form_list forms_where(const form_list &forms, predicate is_wanted)
{
    form_list kept;
    for (const profiled_form &form : forms)
        if (is_wanted(*form.function))
            kept.push_back(form);
    return kept;
}

/* Unchanged forms come first, and then the hottest. */
form_list best_forms(const current_function &function, form_list forms)
{
    if (forms.size() < 2)
        return forms;
    std::map<const portable_function *, std::pair<bool, int64_t>> merit;
    for (const profiled_form &form : forms)
        merit[form.function] = {is_unchanged(function, *form.function),
                                portable_weight(form.function)};
    std::stable_sort(forms.begin(), forms.end(), [&](profiled_form a, profiled_form b) {
        return merit[a.function] > merit[b.function];
    });
    forms.resize(std::min(forms.size(), most_forms));
    return forms;
}

class unit_fitter {
public:
    unit_fitter(const std::vector<current_function> &current, const std::string &source,
                profile_lookup &lookup, scratch &store)
        : functions(current), profile(lookup), memory(store), own(lookup.unit_of(source)),
          scale(scale_of(own.summary.runs ? own.summary : lookup.largest_summary()))
    {
        result.functions.resize(functions.size());
        result.summary = own.summary;
        for (const current_function &function : functions)
            names.insert(function.name);
    }

    unit_fit run()
    {
        std::vector<uint32_t> unfitted;
        for (uint32_t i = 0; i < functions.size(); i++)
            if (!fit_by_name(i))
                unfitted.push_back(i);
        fit_renamed(unfitted);
        for (const uint32_t i : unfitted)
            if (!result.functions[i].has_counts())
                fit_by_contents(i);
        fit_callees(functions, result.functions, scale, memory);
        if (!result.summary.runs)
            result.summary = borrowed_summary();
        return std::move(result);
    }

private:
    /* Gives the function the sum of those forms that are like it. */
    bool take(uint32_t number, const form_list &forms, double least_similarity)
    {
        const current_function &function = functions[number];
        function_fit &fit = result.functions[number];
        for (const profiled_form &form : best_forms(function, forms)) {
            const portable_function &profiled = *form.function;
            if (fit.is_exact() && profiled.flags & PORTABLE_ALTERNATIVE &&
                !is_unchanged(function, profiled))
                continue;
            transfer more = transfer_counts(function, profiled, scale, memory);
            const bool ran = profiled.flags & PORTABLE_RAN;
            const double least = fit.is_exact() ? least_similarity_of_namesake : least_similarity;
            /* Of a function that never ran there is nothing to compare, so its name must do. */
            const bool is_same_by_name = !ran && least <= least_similarity_of_self;
            if (more.counts.empty() || (more.similarity < least && !is_same_by_name))
                continue;
            if (ran)
                fit.uses.push_back({form.part, form.number, more.share});
            if (profiled.first_run > 0 && (!fit.first_run || profiled.first_run < fit.first_run))
                fit.first_run = profiled.first_run;
            if (fit.has_counts()) {
                add_transfer(fit.carried, more, memory);
            } else {
                fit.carried = std::move(more);
                fit.donor = form;
                if (function.name == profiled.name || !names.count(profiled.name))
                    fit.portable_id = portable_id(&profiled);
            }
        }
        return fit.has_counts();
    }

    bool fit_by_name(uint32_t number)
    {
        const current_function &function = functions[number];
        form_list forms;
        if (function.flags & PORTABLE_SHARED)
            forms = forms_where(profile.by_name(function.name), [](const portable_function &form) {
                return form.flags & PORTABLE_SHARED;
            });
        const auto found = own.functions.find(function.name);
        if (forms.empty() && found != own.functions.end())
            forms = found->second;
        if (forms.empty())
            return fit_moved(number);
        /* Indirect calls still reach it, even if its counts no longer fit. */
        result.functions[number].portable_id = portable_id(forms[0].function);
        return take(number, forms, least_similarity_of_self);
    }

    bool fit_moved(uint32_t number)
    {
        const current_function &function = functions[number];
        const form_list namesakes = best_forms(function, profile.by_name(function.name));
        const auto in_source_of = [&](const profiled_form &form) {
            return forms_where(namesakes, [&](const portable_function &other) {
                return strcmp(other.source, form.function->source) == 0;
            });
        };
        for (const profiled_form &form : namesakes) {
            const form_list forms = in_source_of(form);
            const uint32_t both = function.flags & form.function->flags;
            const bool is_unique = forms.size() == namesakes.size();
            /* Another unit's copy of a header's local function says little about this one. */
            if (both & PORTABLE_INCLUDED && !(both & PORTABLE_PUBLIC) &&
                (!is_unique || own.summary.runs || !(form.function->flags & PORTABLE_RAN)))
                continue;
            const bool is_self = both & PORTABLE_PUBLIC && is_unique && function.name != "main";
            if (take(number, forms,
                     is_self ? least_similarity_of_self : least_similarity_of_namesake))
                return true;
        }
        return false;
    }

    /* Notes, for each function without counts, whom its callers used to call. */
    std::vector<newcomer> describe_newcomers(const std::vector<uint32_t> &unfitted) const
    {
        std::vector<newcomer> newcomers;
        std::map<uint32_t, size_t> places;
        for (const uint32_t number : unfitted) {
            places[number] = newcomers.size();
            newcomers.push_back({&functions[number], {}});
        }
        for (size_t i = 0; i < functions.size(); i++) {
            const std::vector<uint32_t> &old = result.functions[i].carried.old_signatures;
            for (const local_call &call : functions[i].calls)
                if (!old.empty() && places.count(call.callee))
                    newcomers[places[call.callee]].former_callees.insert(
                        signature_coarse(old[call.block], false));
        }
        return newcomers;
    }

    /* A function's code has also vanished if its name is now that of a wrapper, or of other code.
     */
    void fit_renamed(const std::vector<uint32_t> &unfitted)
    {
        std::set<std::string> surviving;
        for (size_t i = 0; i < functions.size(); i++)
            if (result.functions[i].carried.share >= least_surviving_share)
                surviving.insert(functions[i].name);
        std::vector<const portable_function *> vanished;
        for (const auto &named : own.functions)
            for (const profiled_form &form : named.second)
                if (!surviving.count(named.first))
                    vanished.push_back(form.function);
        const std::vector<int> chosen = find_renames(describe_newcomers(unfitted), vanished);
        for (size_t i = 0; i < unfitted.size(); i++)
            if (chosen[i] >= 0)
                take(unfitted[i], own.functions[vanished[chosen[i]]->name],
                     least_similarity_of_self);
    }

    /* For a function that was renamed and moved at once, or renamed in a header. The templates of
     * a system header are left out: their instances are alike, but are not used alike. */
    void fit_by_contents(uint32_t number)
    {
        const current_function &function = functions[number];
        const graph shape = function.shape();
        if (shape.block_count < PORTABLE_DISTINCTIVE_BLOCKS || function.is_in_system_header)
            return;
        form_list twins = best_forms(
            function,
            forms_where(profile.by_digest(portable_digest(&shape, function.signatures.data())),
                        [&](const portable_function &form) { return !names.count(form.name); }));
        twins.resize(std::min<size_t>(twins.size(), 1));
        take(number, twins, 1);
    }

    /* For a new unit: that of the unit that its functions came from. */
    gcda_summary borrowed_summary()
    {
        for (const function_fit &fit : result.functions)
            for (const fit_use &use : fit.uses)
                if (profile.summary_of(use.part).runs)
                    return profile.summary_of(use.part);
        return profile.largest_summary();
    }

    const std::vector<current_function> &functions;
    profile_lookup &profile;
    scratch &memory;
    profiled_unit own;
    const count_scale scale;
    std::set<std::string> names;
    unit_fit result;
};

} // namespace

unit_fit fit_unit(const std::vector<current_function> &functions, const std::string &source,
                  profile_lookup &profile, scratch &memory)
{
    return unit_fitter(functions, source, profile, memory).run();
}

} // namespace arctally
