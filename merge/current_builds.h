/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells, for a compaction, which objects of a spool's runs are still of the current build.
 *
 * Add every object that the spool has, call current_builds_settle, and then ask. An object has been
 * replaced if a later run, the .gcda or the .gcno shows another build of it, as for a merge in
 * place.
 */
#ifndef ARCTALLY_MERGE_CURRENT_BUILDS_H
#define ARCTALLY_MERGE_CURRENT_BUILDS_H

#include "profile/profile.h"
#include "profile/rename.h"

/* Start with {.renaming = ...}, which says where the objects' files are now. */
struct current_builds {
    const struct renaming *renaming;
    struct profile all;
    struct index replaced, without_folder; /* Sets of numbers in `all`. */
};

enum standing { BUILD_IS_CURRENT, BUILD_IS_REPLACED, BUILD_HAS_NO_FOLDER };

void current_builds_add(struct current_builds *builds, const struct object *object,
                        struct scratch *scratch);
void current_builds_settle(struct current_builds *builds);
enum standing current_builds_judge(const struct current_builds *builds, const struct object *object,
                                   struct scratch *scratch);

void current_builds_free(struct current_builds *builds);

#endif
