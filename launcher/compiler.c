/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/compiler.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "launcher/arglist.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_GCC = 11 };

const char *const *skip_launchers(const char *const *command)
{
    static const char *const launchers[] = {"ccache", "sccache",  "buildcache", "distcc",
                                            "icecc",  "arctally", NULL};
    while (is_one_of(basename(command[0]), launchers) && command[1] && command[1][0] != '-')
        command++;
    return command;
}

/* musl-gcc is the system's GCC with a specs file, and needs a runtime of its own. */
static void retarget_for_musl(struct compiler *compiler)
{
    const char *target = compiler->target, *gnu = strstr(target, "-gnu");
    compiler->target = xasprintf("%.*s-musl", gnu ? (int)(gnu - target) : INT_MAX, target);
    compiler->driver = compiler->name;
}

/* GCC's introduction ends with its version. What follows quotes the user's words. */
static void read_introduction(char *text, struct compiler *compiler)
{
    bool wraps_for_musl = false;
    const char *value;
    compiler->greeting = text;
    for (char *line; !compiler->version && (line = strsep(&text, "\n"));) {
        if ((value = after_prefix(line, "COLLECT_GCC=")))
            compiler->driver = value;
        else if ((value = after_prefix(line, "Target: ")))
            compiler->target = value;
        else if ((value = after_prefix(line, "gcc version ")))
            compiler->version = xasprintf("%.*s", (int)strspn(value, "0123456789."), value);
        else if (after_prefix(line, "Reading specs from ") && strstr(line, "musl-gcc.specs"))
            wraps_for_musl = true;
    }
    if (!compiler->target || !compiler->version)
        compiler->target = compiler->version = NULL;
    else if (wraps_for_musl)
        retarget_for_musl(compiler);
}

bool compiler_ask(const char *const *command, struct compiler *compiler, struct capture *answer)
{
    struct arglist question = {0};
    arglist_add_all(&question, LIST(command[0], "-###"));
    arglist_add_all(&question, command + 1);

    /* With -save-temps, even -### compares the two dumps, and fails since it has made neither. */
    for (const char *const *word = command + 1; *word; word++)
        if (after_prefix(*word, "-fcompare-debug"))
            arglist_add(&question, "-fno-compare-debug");

    /* The answer must be in English, and must not show in ccache's statistics. */
    if (!capture_run(question.items, LIST("LC_ALL=C", "CCACHE_DISABLE=1"), answer)) {
        diag_error("cannot run '%s': %s; name a compiler that is on PATH", command[0],
                   strerror(errno));
        return false;
    }
    *compiler = (struct compiler){.name = command[0], .driver = command[0]};
    read_introduction(xasprintf("%s%s", answer->output, answer->errors), compiler);
    return true;
}

bool compiler_check(const struct compiler *compiler)
{
    if (!compiler->version)
        diag_error("'%s' is not GCC (to -### it answers \"%.100s\"), and profiling needs GCC %d or "
                   "later; use CC='arctally gcc', with any other launcher before arctally",
                   compiler->name, compiler->greeting, OLDEST_GCC);
    else if (strtol(compiler->version, NULL, 10) < OLDEST_GCC)
        diag_error("'%s' is GCC %s, and profiling needs GCC %d or later; name a newer one, as in "
                   "CC='arctally gcc-12'",
                   compiler->name, compiler->version, OLDEST_GCC);
    else
        return true;
    return false;
}

const char *compiler_c_driver(const struct compiler *compiler)
{
    static const char *const others[] = {"g++", "c++", "gfortran", "f95", "f77"};
    const char *driver = compiler->driver;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        const char *found = strstr(basename(driver), others[i]);
        if (found)
            return xasprintf("%.*sgcc%s", (int)(found - driver), driver, found + strlen(others[i]));
    }
    return driver;
}
