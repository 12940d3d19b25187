/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The .gcda files that a module writes, and the place of its leftovers among them.
 *
 * Functions that return a bool give false when memory has run out. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_DELIVER_TARGETS_H
#define ARCTALLY_RUNTIME_DELIVER_TARGETS_H

#include "format/dyn_targets.h"
#include "leftover/names.h"
#include "runtime/deliver/run.h"

struct target {
    struct span table;
    const char *path; /* As libgcov would name it. */
    size_t witness;   /* These two are as in dyn_targets.h, once targets_watch has run. */
    uint64_t epoch;
};

/* The plugin's objects, and those of stock GCC if the ledger has had a reading. */
struct targets {
    size_t count;
    struct target *each;
    const char *working_folder; /* With its slash. Empty if no path is relative. */
    struct leftover_names leftovers;
    bool are_per_process; /* The paths have %p in them. */
};

/* A folder that was made for a placeholder, sooner than libgcov would have made it. */
struct made_folder {
    struct made_folder *earlier;
    const char *path;
};

/* Works out the paths from the variables as they are now. There must be an object. */
bool targets_name(struct targets *targets, const struct run *run, struct scratch *scratch);

const char *targets_absolute_path(const struct targets *targets, size_t index,
                                  struct scratch *scratch);

/* Whether the files that both have are named alike. */
bool targets_agree(const struct targets *a, const struct targets *b);

/* Whether there are any, and this process may write or make them all. */
bool targets_are_writable(const struct targets *targets, struct scratch *scratch);

/* Finds a witness in each folder (leftover/witness.h), or makes one unless `made` is null. That
 * list is kept in the run's lasting memory. */
void targets_watch(struct targets *targets, struct run *run, struct made_folder **made,
                   struct scratch *scratch);

/* These act on the witnesses that are still placeholders, and on the folders that were made. */
void targets_give_to_user(const struct targets *targets, const struct made_folder *made, uid_t user,
                          struct scratch *scratch);
void targets_take_back(const struct targets *targets, const struct made_folder *made,
                       struct scratch *scratch);

#endif
