/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/rewrite.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "launcher/command.h"
#include "launcher/tree.h"
#include "launcher/warnings.h"

#define PLUGIN_ARGUMENT "-fplugin-arg-arctally-"

static bool links(const struct command *command)
{
    return command->last_step >= STEP_PARTIAL_LINK;
}

static bool profiles(const struct command *command)
{
    if (command->last_step == STEP_NO_CODE)
        return false;
    return command->instruments || (links(command) && command->links_libgcov);
}

/* A link gets the plugin too: any object may hold code that LTO has yet to compile. */
static void add_plugin(struct arglist *result, const struct tree *tree)
{
    arglist_add(result, xasprintf("-fplugin=%s", tree->plugin));
    arglist_add(result, PLUGIN_ARGUMENT "mode=none");
}

static void add_plugin_options(struct arglist *result, const struct command *command,
                               const struct plugin_options *options)
{
    /* Without -fPIC, the compiler cannot tell that its code is meant for a library. */
    const char *addressing = command->shared && !options->addressing ? "tls" : options->addressing;
    if (addressing)
        arglist_add(result, xasprintf(PLUGIN_ARGUMENT "addressing=%s", addressing));
    if (options->dir)
        arglist_add(result, xasprintf(PLUGIN_ARGUMENT "dir=%s", options->dir));
    if (options->fast)
        arglist_add(result, PLUGIN_ARGUMENT "fast");
}

/* Our folder must be searched first, so that its empty libgcov.a answers -lgcov. */
static void add_runtime(struct arglist *result, const struct command *command,
                        const struct tree *tree)
{
    arglist_add(result, xasprintf("-L%s", tree->runtime_folder));
    if (command->last_step == STEP_LINK)
        arglist_add(result, xasprintf("-specs=%s/arctally-link.specs", tree->runtime_folder));
}

bool rewrite_command(const char *const *original, const struct plugin_options *options,
                     struct arglist *result)
{
    const char *const *compiler_name = skip_launchers(original);
    const char *const *arguments = compiler_name + 1;
    struct command command = command_read(arguments);
    if (command.uses_profile && command.sources.count && command.last_step != STEP_NO_CODE)
        warn_of_undelivered_counts(options->dir);
    if (!profiles(&command)) {
        arglist_add_all(result, original);
        return true;
    }

    struct compiler compiler;
    struct tree tree;
    if (!compiler_identify(compiler_name, &compiler) || !tree_find(&compiler, &tree))
        return false;
    if (command.other_abi) {
        diag_error("%s: only 64-bit programs can be profiled; build this one without arctally",
                   command.other_abi);
        return false;
    }
    if (command.instruments)
        warn_of_shared_profiles(&command.sources);

    while (original < arguments)
        arglist_add(result, *original++);
    if (links(&command))
        add_runtime(result, &command, &tree);
    if (!command.loads_plugin)
        add_plugin(result, &tree);
    arglist_add_all(result, command.arguments.items);
    add_plugin_options(result, &command, options);
    return true;
}
