/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What the environment asks of the runtime. A set-uid or set-gid program sees no variable at all.
 *
 * The ARCTALLY_* variables are read once, when the module starts, and their text is copied: some
 * programs overwrite their environment. A bad value gets a message, and the default is used.
 * Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_PROCESS_SETTINGS_H
#define ARCTALLY_RUNTIME_PROCESS_SETTINGS_H

#include <stdbool.h>

enum log_level { LOG_LEVEL_ERRORS, LOG_LEVEL_QUIET, LOG_LEVEL_VERBOSE };

struct settings {
    /* ARCTALLY_DIR, else PROF_DIR, else the one compiled in; not expanded. Null in direct mode. */
    const char *directory;
    const char *label; /* Never null. */
    unsigned lock_timeout_ms;
    enum log_level log_level;
    bool install_handlers;
    int dump_signal; /* Or 0. */
};

extern struct settings settings;

/* `environment` is the process's own, which libc may not have published yet. */
void settings_read(char **environment);

/* Start-up is over: from now on libc's `environ` is the truth, even when it is null. */
void settings_use_libc_environment(void);

/* The present value of a variable, as getenv would give it: for GCOV_PREFIX, %q{NAME} and the like.
 * Null if it is unset. The text is the program's, so copy what must last. */
const char *settings_variable(const char *name);

/* After a crash the environment may be overwritten. From now on it is probed before it is read. */
void settings_distrust_memory(void);

#endif
