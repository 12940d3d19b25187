/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A whole profile in one portable file. docs/formats.md has the bytes. */
#ifndef ARCTALLY_PROFILE_DPI_H
#define ARCTALLY_PROFILE_DPI_H

#include "profile/contents.h"
#include "profile/profile.h"

#include <stdio.h>

/* Fills in the rows and objects. On damage, they are those that came before it. */
bool dpi_read(struct cursor *cursor, struct contents *contents, struct scratch *scratch);

/* The profile is settled. The caller checks the stream for errors. */
void dpi_write(FILE *out, const struct profile *profile);

/* A .dpi of this version is a portable profile, which lib/portable reads and dpi_read does not. */
enum { DPI_PORTABLE_VERSION = 2 };

bool dpi_is_portable(struct span bytes);
bool dpi_path_is_portable(const char *path);

#endif
