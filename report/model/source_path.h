/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a source file is, from what the compiler recorded of it. */
#ifndef ARCTALLY_REPORT_SOURCE_PATH_H
#define ARCTALLY_REPORT_SOURCE_PATH_H

#include "profile/rename.h"

/* Joins the compiler's directory and its name for the file, and applies --remap. It looks at no
 * file system. Malloc'ed. `was_remapped` may be null, and is only ever set. */
char *source_path(const char *directory, const char *name, const struct renaming *renaming,
                  bool *was_remapped);

/* GCC has names such as "<built-in>" for what is in no file. */
bool source_is_no_file(const char *name);

#endif
