/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which GCC a command runs. The compiler is asked each time: that takes about a millisecond, sees
 * through wrappers such as mpicc, and cannot go stale. */
#ifndef LAUNCHER_COMPILER_H
#define LAUNCHER_COMPILER_H

#include "launcher/capture.h"

struct compiler {
    const char *name;     /* As the command has it. */
    const char *driver;   /* The real driver's name, behind any wrapper. */
    const char *target;   /* As -dumpmachine prints it. NULL if the compiler is not GCC. */
    const char *version;  /* As -dumpfullversion prints it. NULL if the compiler is not GCC. */
    const char *greeting; /* The first line of its answer, which names any other compiler. */
};

/* Skips launchers such as ccache at the head of `command`; the result starts with the compiler. */
const char *const *skip_launchers(const char *const *command);

/* Runs `command`, which starts with the compiler, with -### added. GCC then introduces itself and
 * prints the programs that it would run. Returns false, after a message, if it cannot be started.
 */
bool compiler_ask(const char *const *command, struct compiler *compiler, struct capture *answer);

/* Whether it is a GCC that arctally supports. If not, says so. */
bool compiler_check(const struct compiler *compiler);

/* The C driver of the same GCC: "g++-12" gives "gcc-12". */
const char *compiler_c_driver(const struct compiler *compiler);

#endif
