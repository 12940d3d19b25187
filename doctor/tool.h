/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a tool of the system or of this installation. Never the program under examination. */
#ifndef ARCTALLY_DOCTOR_TOOL_H
#define ARCTALLY_DOCTOR_TOOL_H

#include <stdbool.h>

/* `command` ends with null, and is looked for on PATH. Returns whether it succeeded. `output` gets
 * both its outputs, or why it could not start, without the last newline. */
bool tool_run(const char *const *command, char **output);

#define TOOL_RUN(output, ...) tool_run((const char *const[]){__VA_ARGS__, NULL}, output)

/* The file that the shell would run, or null. */
const char *tool_find(const char *name);

#endif
