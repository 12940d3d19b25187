/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What became of each input of a sum, and whether that is good enough to go on. */
#ifndef ARCTALLY_PROFILE_INPUT_STATS_H
#define ARCTALLY_PROFILE_INPUT_STATS_H

#include "profile/policy.h"

enum fate {
    FATE_MERGED,
    FATE_DELIVERED, /* All its counts were in the .gcda files already. */
    FATE_UNSELECTED,
    FATE_COPY, /* Its runs went in with another file. */
    FATE_SKIPPED,
    FATES
};

struct skipped {
    char *path;
    struct fault fault;
};

/* Start with zeros. The texts are malloc'ed, and are null if there is no such case. */
struct input_stats {
    size_t files[FATES];
    struct skipped *skipped; /* As many as files[FATE_SKIPPED]. */
    char *overlap;           /* A .dpi that shares only some of its runs with other inputs. */
    char *shared_path;       /* A .gcda that two objects of one program both name. */
    bool remapped;           /* Some path was. */
};

/* Takes the fault over, and leaves it clear. */
void input_stats_skip(struct input_stats *stats, const char *path, struct fault *fault);

/* Moves all of `from`, and leaves it empty. */
void input_stats_add(struct input_stats *stats, struct input_stats *from);

/* Whether there is a usable input, and no more are skipped than the policy allows. */
bool input_stats_is_acceptable(const struct input_stats *stats, const struct policy *policy);

/* Names each skipped file, in the order of paths, and says why the stats is not acceptable, if it
 * is not. Returns whether it is. */
bool input_stats_report(struct input_stats *stats, const struct policy *policy);

/* "merged 3 files, skipped 1", and any other fates. Malloc'ed. */
char *input_stats_describe(const struct input_stats *stats, const char *verb);

/* As members of an open object. */
void input_stats_put_json(struct json *json, const struct input_stats *stats);

void input_stats_free(struct input_stats *stats);

#endif
