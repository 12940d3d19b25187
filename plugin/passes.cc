/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/passes.h"

#include "plugin/barriers.h"
#include "plugin/describe.h"
#include "plugin/embed.h"
#include "plugin/fibers.h"
#include "plugin/function_facts.h"
#include "plugin/handover.h"
#include "plugin/inlining.h"
#include "plugin/mark.h"
#include "plugin/markers.h"
#include "plugin/notes_file.h"
#include "plugin/place.h"
#include "plugin/sources.h"
#include "plugin/tag.h"
#include "plugin/thunks.h"
#include "plugin/unit.h"
#include "plugin/use/training.h"

namespace arctally {
namespace {

options settings;
bool takes_over; /* Whether this object's counters are to be ours. */
bool has_table;  /* Whether it turned out to have any. */

/* The runtime is for 64-bit programs; and with -fprofile-info-section the program reads GCC's
 * structures itself. Such objects stay as stock GCC makes them. */
void start_unit(void *, void *)
{
    open_notes_file();
    takes_over = !in_lto_p && gcc_instruments() && POINTER_SIZE == 64 && !profile_info_section;
    if (!takes_over)
        return;
    flag_profile_update = PROFILE_UPDATE_SINGLE;
    forgo_lto_if_needed();
    start_collecting_facts();
    start_hashing_blocks();
    if (flag_branch_probabilities)
        start_repairing_thunks();
}

void finish_unit(void *, void *)
{
    write_unit();
    if (has_table)
        embed_runtime_if_needed(settings.plugin_path);
}

/* Runs when GCC has finished its own instrumentation, and before the inliner measures functions. */
void take_over_object()
{
    coverage_info info;
    if (!takes_over || !take_coverage_info(info))
        return;
    has_table = true;
    claim_counters(info, describe_object(info, settings.directory), settings);
    if (settings.fast || !optimize || !must_inline_as_libgcov()) {
        remove_registration();
        mark_all_functions(info);
        raise_inlining_limits();
    } else {
        defer_registration();
    }
    find_returning_functions();
    find_thread_keeping_functions();
}

unsigned judge(function *fun)
{
    if (takes_over) {
        note_system_header(fun);
        judge_tests(fun);
    }
    return 0;
}

/* Runs when the inliner has measured functions, and before their side effects are analysed. */
void guard_functions()
{
    if (!takes_over)
        return;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        push_cfun(DECL_STRUCT_FUNCTION(node->decl));
        add_guard(cfun);
        pop_cfun();
    }
}

unsigned mark_after_inlining(function *fun)
{
    finish_registration(fun);
    remove_guards(fun);
    const bool changed = mark_function(fun);
    /* -Og analyses side effects again before counters are placed. */
    if (optimize_debug)
        add_guard(fun);
    return changed ? TODO_cleanup_cfg | TODO_update_ssa | TODO_rebuild_cgraph_edges : 0;
}

unsigned place_before_loops(function *fun)
{
    return place_counters(fun, true) ? TODO_cleanup_cfg | TODO_update_ssa : 0;
}

unsigned place_unoptimised(function *fun)
{
    if (optimize_debug)
        remove_guards(fun);
    return place_counters(fun, false) ? TODO_update_ssa : 0;
}

unsigned finish_function_code(function *fun)
{
    prepare_tag(fun);
    conceal_received_shard(fun);
    return 0;
}

pass_data describe_pass(opt_pass_type type, const char *name)
{
    return {type, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};
}

/* Works when GCC summarises functions for its whole-program passes, which is in the compiler even
 * with -flto. */
class summary_pass final : public ipa_opt_pass_d {
public:
    summary_pass(const char *pass_name, void (*work)())
        : ipa_opt_pass_d(describe_pass(IPA_PASS, pass_name), g, work, nullptr, nullptr, nullptr,
                         nullptr, nullptr, 0, nullptr, nullptr)
    {
    }
};

template <typename base> class function_pass final : public base {
public:
    function_pass(const pass_data &data, unsigned (*work)(function *)) : base(data, g), run(work) {}
    unsigned execute(function *fun) override { return run(fun); }

private:
    unsigned (*run)(function *);
};

opt_pass *gimple_pass(const char *name, unsigned (*work)(function *))
{
    return new function_pass<gimple_opt_pass>(describe_pass(GIMPLE_PASS, name), work);
}

} // namespace

void register_passes(const char *plugin_name, const options &chosen)
{
    settings = chosen;
    register_callback(plugin_name, PLUGIN_START_UNIT, start_unit, nullptr);
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
    const auto put_before = [&](const char *next, opt_pass *pass) {
        register_pass_info place = {pass, next, 1, PASS_POS_INSERT_BEFORE};
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    };
    put_before("nothrow", gimple_pass("*arctally_judge", judge));
    put_before("whole-program", new summary_pass("arctally", take_over_object));
    put_before("pure-const", new summary_pass("arctally_guard", guard_functions));
    put_before("ehdisp", gimple_pass("arctally_mark", mark_after_inlining));
    put_before("fix_loops", gimple_pass("arctally_place", place_before_loops));
    put_before("sanopt", gimple_pass("arctally_place0", place_unoptimised));
    put_before("final", new function_pass<rtl_opt_pass>(describe_pass(RTL_PASS, "*arctally_finish"),
                                                        finish_function_code));
}

} // namespace arctally
