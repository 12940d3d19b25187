/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What a GCC command line asks for, as far as the launcher must know. Reading one never fails:
 * a wrong command is left for GCC to refuse.
 */
#ifndef LAUNCHER_COMMAND_H
#define LAUNCHER_COMMAND_H

#include "launcher/arglist.h"

/* Where the driver stops. Of several, the earliest wins. */
enum last_step {
    STEP_NO_CODE, /* -E, -M, -fsyntax-only, or no input at all */
    STEP_COMPILE,
    STEP_PARTIAL_LINK,
    STEP_LINK,
};

struct command {
    enum last_step last_step;
    bool instruments;
    bool links_libgcov;
    bool uses_profile;
    bool shared;
    bool loads_plugin;     /* it names arctally.so itself */
    const char *other_abi; /* -m32 or the like, else NULL */
    struct arglist sources;
    /* The arguments, with -lgcov for each path to libgcov, so that the runtime can answer it. */
    struct arglist arguments;
};

/* `arguments` are the words after the compiler's name, up to NULL. */
struct command command_read(const char *const *arguments);

#endif
