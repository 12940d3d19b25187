/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sums .dyn files that have the same current objects, and encodes the sum as one compacted .dyn.
 *
 * It lists the runs that went into it, so a merge knows them in either form. It may refer to the
 * manifest of a later build, and then says which of that one's objects it has no runs of. */
#ifndef ARCTALLY_MERGE_COMPACTED_FILE_H
#define ARCTALLY_MERGE_COMPACTED_FILE_H

#include "cli/words.h"
#include "profile/builds.h"
#include "profile/row.h"
#include "profile/sum.h"

/* Some objects of one .dyn, in its order. Those of its manifest come before its extras. */
struct object_list {
    struct object *items;
    size_t count, manifest_count;
};

/* Equal for lists that can be summed place by place. */
uint64_t object_list_hash(struct object_list list);

/* Whether a manifest has the list's manifest objects, unchanged and in their order. */
bool object_list_fits(struct object_list list, const struct build *build);

/* Start with zeros. */
struct compacted_file {
    struct object_list sums;
    struct row row;     /* That of the latest run, with the start of the first. */
    struct writer runs; /* Encoded by run_write. */
    struct sum_memory memory;
    struct scratch run_memory;
};

/* The file must not move afterwards. */
void compacted_file_add(struct compacted_file *file, const struct row *row,
                        struct object_list objects, struct scratch *scratch);

/* `build` fits the sums, or is null if they have no manifest objects. `seen` is a time in
 * nanoseconds soon after that build was made. */
struct span compacted_file_encode(struct compacted_file *file, const struct build *build,
                                  int64_t seen, struct scratch *scratch);

void compacted_file_free(struct compacted_file *file);

#endif
