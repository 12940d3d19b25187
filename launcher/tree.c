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

/* The tree is either a checkout's build folder or an installed copy, which brings its sources. */
static const char *build_command(const char *prefix, const struct compiler *compiler)
{
    const char *gcc = shell_quote(from_anywhere(compiler_c_driver(compiler)));
    const char *checkout = parent_of(prefix);
    if (access(xasprintf("%s/launcher/rules.mk", checkout), F_OK) == 0)
        return xasprintf("make -C %s TARGET_GCC=%s", shell_quote(checkout), gcc);
    return xasprintf("make -C %s install-plugin TARGET_GCC=%s",
                     shell_quote(xasprintf("%s/share/arctally/source", prefix)), gcc);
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
    tree->runtime_folder = xasprintf("%s/lib/arctally/%s", prefix, compiler->target);
    tree->plugin = xasprintf("%s/%s/arctally.so", tree->runtime_folder, compiler->version);

    const char *parts[] = {tree->plugin, xasprintf("%s/libarctally.a", tree->runtime_folder)};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (access(parts[i], R_OK) != 0) {
            diag_error("'%s' is GCC %s for %s, which needs %s: %s; build it with: %s",
                       compiler->driver, compiler->version, compiler->target, parts[i],
                       strerror(errno), build_command(prefix, compiler));
            return false;
        }
    }
    return true;
}
