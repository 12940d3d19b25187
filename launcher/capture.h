/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a command to its end, and keeps what it prints. */
#ifndef LAUNCHER_CAPTURE_H
#define LAUNCHER_CAPTURE_H

#include <stdbool.h>

struct capture {
    bool succeeded;
    char *output, *errors; /* Its standard output and its standard error. */
};

/* `settings` are NAME=VALUE words that override the environment, up to NULL. Returns false, with
 * errno set, if the command could not be started. */
bool capture_run(const char *const *command, const char *const *settings, struct capture *capture);

#endif
