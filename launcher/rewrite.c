/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/rewrite.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "launcher/installation.h"
#include "launcher/leftovers.h"
#include "launcher/plan.h"
#include "launcher/warnings.h"

#define PLUGIN_ARGUMENT "-fplugin-arg-arctally-"

/* With mode=none the plugin adds no profiling flag: it counts what the command's own ask for. */
static void add_plugin(struct arglist *result, const struct installation *installation)
{
    arglist_add(result, xasprintf("-fplugin=%s", installation->plugin));
    arglist_add(result, PLUGIN_ARGUMENT "mode=none");
}

static void add_plugin_options(struct arglist *result, const struct plan *plan,
                               const struct plugin_options *options)
{
    /* Without -fPIC, the compiler cannot tell that its code is meant for a library. */
    const char *addressing = plan->shared && !options->addressing ? "tls" : options->addressing;
    if (addressing)
        arglist_add(result, xasprintf(PLUGIN_ARGUMENT "addressing=%s", addressing));
    if (options->dir)
        arglist_add(result, xasprintf(PLUGIN_ARGUMENT "dir=%s", options->dir));
    if (options->fast)
        arglist_add(result, PLUGIN_ARGUMENT "fast");
}

bool rewrite_command(const char *const *original, const struct plugin_options *options,
                     struct arglist *result)
{
    const char *const *command = skip_launchers(original);
    struct plan plan;
    if (!plan_read(command, &plan))
        return false;
    if (plan.uses_profile && !plan.uses_dpi) {
        deliver_leftovers(&plan);
        warn_of_undelivered_counts(options->dir);
    }

    if (plan.other_abi) {
        if (plan.instruments)
            diag_warning("%s: libgcov counts this code, since arctally is for 64-bit programs",
                         plan.other_abi);
        plan.instruments = plan.may_link_libgcov = false;
    }

    struct installation installation;
    const bool needs_plugin = plan.instruments || plan.uses_dpi;
    if (needs_plugin &&
        !(compiler_check(&plan.compiler) && installation_require(&plan.compiler, &installation)))
        return false;
    if (plan.instruments)
        warn_of_shared_profiles(plan.units, plan.unit_count);

    while (original <= command)
        arglist_add(result, *original++);
    /* A compiler that has no plugin has made no objects of ours, so its links are left alone. */
    if (plan.may_link_libgcov && installation_find(&plan.compiler, &installation))
        arglist_add(result, installation.link_option);
    if (needs_plugin && !plan.loads_plugin)
        add_plugin(result, &installation);
    arglist_add_all(result, original);
    if (plan.instruments)
        add_plugin_options(result, &plan, options);
    return true;
}
