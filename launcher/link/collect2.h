/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's own collect2, which runs the linker. */
#ifndef LAUNCHER_LINK_COLLECT2_H
#define LAUNCHER_LINK_COLLECT2_H

#include "launcher/arglist.h"

struct collect2 {
    const char *path;
    bool needs_response_file; /* We were given one, so the words may not fit on a command line. */
};

/* Returns its path, or NULL after a message. */
const char *collect2_find(void);

/* Returns the command that runs it with `words`, or NULL after a message. */
const char *const *collect2_command(const struct collect2 *collect2, const struct arglist *words);

/* With -flto the link compiles, with the options in COLLECT_GCC_OPTIONS. These return a setting of
 * that variable: one without our plugin and its arguments, and one that loads the plugin. */
const char *lto_options_without_plugin(void);
const char *lto_options_with_plugin(const char *plugin);

#endif
