/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Which GCC a command runs. The compiler is asked each time: that takes about a millisecond, sees
 * through wrappers such as mpicc, and cannot go stale.
 */
#ifndef LAUNCHER_COMPILER_H
#define LAUNCHER_COMPILER_H

#include <stdbool.h>

struct compiler {
    const char *driver;  /* the real driver's name, behind any wrapper */
    const char *target;  /* as -dumpmachine prints it */
    const char *version; /* as -dumpfullversion prints it */
};

/* Skips launchers such as ccache at the head of `command`; the result starts with the compiler. */
const char *const *skip_launchers(const char *const *command);

/* `command` starts with the compiler. If that is no supported GCC, says so and returns false. */
bool compiler_identify(const char *const *command, struct compiler *compiler);

/* The C driver of the same GCC: "g++-12" gives "gcc-12". */
const char *compiler_c_driver(const struct compiler *compiler);

#endif
