/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Warnings about commands that GCC accepts, but that lose counts. They never stop a build. */
#ifndef LAUNCHER_WARNINGS_H
#define LAUNCHER_WARNINGS_H

#include "launcher/plan.h"

/* GCC names a .gcda after its source's base name, so two such sources would share one. Sorts the
 * units. */
void warn_of_shared_profiles(struct unit *units, size_t count);

/* Names the merge command if the spool has counts that the .gcda files lack. `compiled_in` is the
 * value of --dir, or NULL. */
void warn_of_undelivered_counts(const char *compiled_in);

#endif
