/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns a compiler command that profiles into one that does so with our plugin and runtime. */
#ifndef LAUNCHER_REWRITE_H
#define LAUNCHER_REWRITE_H

#include "launcher/arglist.h"

/* The launcher's own options, which become the plugin's arguments. */
struct plugin_options {
    const char *dir;
    const char *addressing;
    bool fast;
};

/*
 * Fills `result` with the command to run; one that does not profile stays as it is.
 * Returns false, after a message, if the command cannot be served.
 */
bool rewrite_command(const char *const *original, const struct plugin_options *options,
                     struct arglist *result);

#endif
