/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Opens any .dpi as a portable profile. */
#ifndef ARCTALLY_PORTABLE_ANY_DPI_H
#define ARCTALLY_PORTABLE_ANY_DPI_H

#include "portable/file.h"

/* Whether the value of -fprofile-use= is meant as a .dpi, and not as GCC's folder or .gcda. */
bool portable_is_meant(const char *path);

/* A portable file is mapped, and stays so. Any other .dpi is read whole, and converted in the
 * scratch as `arctally-merge --portable` would convert it. `*scratch` is made here, as a
 * heap_scratch. Returns null, or the cause of a failure with its remedy, malloc'ed. */
char *portable_open_path(struct portable_file *file, const char *path, struct scratch *scratch);

/* The same text, for the damage that file->cursor holds. */
char *portable_describe_damage(const struct portable_file *file);

#endif
