/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/tree.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "launcher/arglist.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *parent_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return xasprintf("%.*s", slash ? (int)(slash - path) : 0, path);
}

/* make -C leaves this folder. */
static const char *from_anywhere(const char *command)
{
    char *here = command[0] != '/' && strchr(command, '/') ? get_current_dir_name() : NULL;
    const char *below = after_prefix(command, "./");
    return here ? xasprintf("%s/%s", here, below ? below : command) : command;
}

/* Where users keep the plugins of an installation that they cannot write to. May be NULL. */
static const char *personal_prefix(void)
{
    const char *home = getenv("HOME");
    return home && home[0] == '/' ? xasprintf("%s/.local/lib/arctally-%s", home, ARCTALLY_VERSION)
                                  : NULL;
}

/* The sources that an installed copy brings, or NULL for a checkout's build folder. */
static const char *installed_sources(const char *prefix)
{
    const char *sources = xasprintf("%s/share/arctally/source", prefix);
    return access(sources, F_OK) == 0 ? sources : NULL;
}

static const char *build_command(const char *prefix, const struct compiler *compiler)
{
    const char *gcc = shell_quote(from_anywhere(compiler_c_driver(compiler)));
    const char *sources = installed_sources(prefix), *personal = personal_prefix();
    if (!sources)
        return xasprintf("make -C %s TARGET_GCC=%s", shell_quote(parent_of(prefix)), gcc);

    const char *command =
        xasprintf("make -C %s install-plugin TARGET_GCC=%s", shell_quote(sources), gcc);
    if (personal && access(xasprintf("%s/lib/arctally", prefix), W_OK) != 0)
        return xasprintf("%s PREFIX=%s", command, shell_quote(personal));
    return command;
}

/* Returns the first part that cannot be read, with errno set, or NULL. */
static const char *look_in(const char *prefix, const struct compiler *compiler, struct tree *tree)
{
    tree->runtime_folder = xasprintf("%s/lib/arctally/%s", prefix, compiler->target);
    tree->plugin = xasprintf("%s/%s/arctally.so", tree->runtime_folder, compiler->version);
    const char *runtime = xasprintf("%s/libarctally.a", tree->runtime_folder);
    if (access(tree->plugin, R_OK) != 0)
        return tree->plugin;
    return access(runtime, R_OK) != 0 ? runtime : NULL;
}

bool tree_find(const struct compiler *compiler, struct tree *tree)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) {
        diag_error("/proc/self/exe: %s; mount /proc, so that the plugin can be found",
                   strerror(errno));
        return false;
    }
    const char *prefix = parent_of(parent_of(self));
    free(self);

    const char *missing = look_in(prefix, compiler, tree);
    if (!missing)
        return true;
    int error = errno;
    const char *personal = installed_sources(prefix) ? personal_prefix() : NULL;
    if (personal && !look_in(personal, compiler, tree))
        return true;
    diag_error("'%s' is GCC %s for %s, which needs %s: %s; build it with: %s", compiler->driver,
               compiler->version, compiler->target, missing, strerror(error),
               build_command(prefix, compiler));
    return false;
}
