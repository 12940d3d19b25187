/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A label map as a .dpi stores it. docs/formats.md has the bytes. */
#ifndef ARCTALLY_LABELS_MAP_FILE_H
#define ARCTALLY_LABELS_MAP_FILE_H

#include "labels/map.h"
#include "profile/contents.h"
#include "profile/profile.h"

/* The map is settled. Tables that the profile has too are only named. */
void label_map_write(struct writer *writer, const struct label_map *map,
                     const struct profile *profile);

/* Adds the map that a .dpi holds. False on damage, when part may have been added. */
bool label_map_read(struct label_map *map, const struct contents *contents, struct scratch *scratch,
                    struct fault *fault);

#endif
