/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the present environment tells a program. It is read as the runtime reads it, and
 * whatever the runtime would complain of becomes a finding. */
#ifndef ARCTALLY_DOCTOR_ENVIRONMENT_H
#define ARCTALLY_DOCTOR_ENVIRONMENT_H

#include "doctor/libraries.h"

/* Call it once, before the others. */
void environment_check(const struct program *program);

/* These give paths in which %p stands for a process's id. */

/* Null in direct mode. `origin` gets what chose it. */
const char *environment_spool(const struct module *module, const char **origin);

/* Where direct mode writes an object's counts. */
const char *environment_gcda(const struct table *table);

/* The existing files that such a path may stand for. */
struct words environment_matches(const char *path);

#endif
