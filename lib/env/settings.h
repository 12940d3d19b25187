/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What the ARCTALLY_* variables ask of the runtime.
 *
 * They are read once, when a module starts, and their text is copied: some programs overwrite their
 * environment. A bad value gets a message, and the default is used. */
#ifndef ARCTALLY_ENV_SETTINGS_H
#define ARCTALLY_ENV_SETTINGS_H

#include "env/environment.h"
#include "format/identity.h"

#include <limits.h>
#include <stdbool.h>

enum log_level { LOG_LEVEL_ERRORS, LOG_LEVEL_QUIET, LOG_LEVEL_VERBOSE };

enum { SETTINGS_USUAL_TIMEOUT_MS = 10000 };

struct settings {
    /* ARCTALLY_DIR, else PROF_DIR, else the one compiled in; not expanded. Null in direct mode. */
    const char *spool;
    unsigned lock_timeout_ms;
    enum log_level log_level;
    bool install_handlers;
    int dump_signal; /* Or 0. */
    char label[IDENTITY_LONGEST_LABEL + 1];
    char spool_text[PATH_MAX];
};

/* `settings` is zeroed. Its log level is set before any other variable can cause a complaint.
 * `compiled_spool` may be null. */
void settings_read(struct settings *settings, const struct environment *environment,
                   const char *compiled_spool);

#endif
