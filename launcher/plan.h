/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a compiler command would do.
 *
 * The launcher does not parse GCC's command line. It runs the command with -###, and reads the
 * programs that the driver would start. So abbreviations, response files, specs files and wrappers
 * all mean what they mean to GCC. */
#ifndef LAUNCHER_PLAN_H
#define LAUNCHER_PLAN_H

#include "launcher/arglist.h"
#include "launcher/compiler.h"

/* A source that the command makes code of. */
struct unit {
    const char *source;
    const char *stem; /* The path of its .gcda and .gcno, without the suffix. */
};

/* A command that has nothing to do with profiles, or that the driver refuses, has an empty plan. */
struct plan {
    struct compiler compiler;
    struct arglist options; /* The words that the compiler proper gets for the last unit. */
    struct unit *units;
    size_t unit_count;

    bool instruments;         /* The units get counters. */
    bool uses_profile;        /* The units are optimised by a profile. */
    const char *profile_path; /* The value of the last -fprofile-use=, or NULL. */
    bool uses_dpi;            /* That is a .dpi, which only the plugin can read. */
    bool loads_plugin;        /* The command names arctally.so itself. */
    const char *other_abi;    /* -m32 or the like, or NULL. */

    bool links;
    bool may_link_libgcov; /* Only the linker's own command line tells for certain. */
    bool shared;
};

/* `command` starts with the compiler. Returns false, after a message, if that cannot be run. */
bool plan_read(const char *const *command, struct plan *plan);

#endif
