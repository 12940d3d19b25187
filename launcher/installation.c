/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/installation.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "launcher/quoting.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *parent_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return xasprintf("%.*s", slash ? (int)(slash - path) : 0, path);
}

/* Makes a relative path to a command absolute, because `make -C` changes the folder. */
static const char *absolute_command(const char *command)
{
    char *here = command[0] != '/' && strchr(command, '/') ? get_current_dir_name() : NULL;
    const char *below = after_prefix(command, "./");
    return here ? xasprintf("%s/%s", here, below ? below : command) : command;
}

/* Returns where a user keeps the plugins for an installation that is read-only, or NULL. */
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
    const char *gcc = shell_quote(absolute_command(compiler_c_driver(compiler)));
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
static const char *look_in(const char *prefix, const struct compiler *compiler,
                           struct installation *installation)
{
    const char *folder =
        xasprintf("%s/lib/arctally/%s/%s", prefix, compiler->target, compiler->version);
    installation->plugin = xasprintf("%s/arctally.so", folder);
    installation->link_option = xasprintf("-B%s/", folder);
    const char *const *parts = LIST(installation->plugin, xasprintf("%s/collect2", folder),
                                    xasprintf("%s/libarctally.a", parent_of(folder)));
    while (*parts && access(*parts, R_OK) == 0)
        parts++;
    return *parts;
}

/* Returns the folder above this program's bin/, or NULL with errno set. */
static const char *own_prefix(void)
{
    const char *self = realpath("/proc/self/exe", NULL);
    return self ? parent_of(parent_of(self)) : NULL;
}

bool installation_find(const struct compiler *compiler, struct installation *installation)
{
    const char *prefix = own_prefix();
    if (!prefix)
        return false;
    if (!look_in(prefix, compiler, installation))
        return true;
    const char *personal = installed_sources(prefix) ? personal_prefix() : NULL;
    return personal && !look_in(personal, compiler, installation);
}

bool installation_require(const struct compiler *compiler, struct installation *installation)
{
    if (installation_find(compiler, installation))
        return true;
    const char *prefix = own_prefix();
    if (!prefix) {
        diag_error("/proc/self/exe: %s; mount /proc, so that the plugin can be found",
                   strerror(errno));
        return false;
    }
    const char *missing = look_in(prefix, compiler, installation), *cause = strerror(errno);
    diag_error("'%s' is GCC %s for %s, which needs %s: %s; build it with: %s", compiler->driver,
               compiler->version, compiler->target, missing, cause,
               build_command(prefix, compiler));
    return false;
}
