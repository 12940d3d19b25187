/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Changes the .gcda paths that profiles name, as they are read. */
#ifndef ARCTALLY_PROFILE_RENAME_H
#define ARCTALLY_PROFILE_RENAME_H

#include "cli/fault.h"
#include "profile/object.h"

struct remap {
    char *from, *to;
    char *mangled_from, *mangled_to; /* Null if `from` is relative. */
    char *absolute_to;
};

/* Start with zeros. */
struct renaming {
    struct remap *remaps; /* The longest `from` that fits is used. */
    size_t remap_count;
    unsigned strip;   /* Then, so many leading folders are dropped. */
    bool confine;     /* The paths are to lie below one folder, so ".." is resolved. */
    const char *base; /* If not null, where relative paths start: they are made absolute. */
};

/* `from` must not be empty. An empty `to` makes paths relative. */
void renaming_add(struct renaming *renaming, const char *from, const char *to);

/* Gives the object its new path, in the scratch, and remaps the folder of its sources too. So it
 * does with the object's own path, which -fprofile-generate=DIR makes a part of the .gcda's. A
 * fault if the path is not one to write a .gcda to. `remapped` is set if a remap fitted, and is
 * never cleared. */
bool renaming_apply(const struct renaming *renaming, struct object *object, bool *remapped,
                    struct scratch *scratch, struct fault *fault);

void renaming_free(struct renaming *renaming);

#endif
