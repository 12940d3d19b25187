/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What became of each input of a sum, and whether that is good enough to go on. */
#ifndef ARCTALLY_PROFILE_INPUT_STATS_H
#define ARCTALLY_PROFILE_INPUT_STATS_H

#include "cli/words.h"
#include "profile/index.h"
#include "profile/policy.h"

enum fate {
    FATE_MERGED,
    FATE_DELIVERED, /* All its counts were in the .gcda files already. */
    FATE_UNSELECTED,
    FATE_COPY,  /* Its runs went in with another file. */
    FATE_STALE, /* All its objects have been compiled from other sources since. */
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
    char *conflict;          /* Why the runs of the inputs cannot be counted once each. */
    char *shared_path;       /* A .gcda that two objects of one program both name. */
    bool remapped;           /* Some path was remapped. */
    bool has_labels;         /* Some input has a log or a map of labels. */
    struct words stale;      /* The objects for which counts of an older build were left out. */
    struct index stale_by_path;
};

/* Takes the fault over, and leaves it clear. */
void input_stats_skip(struct input_stats *stats, const char *path, struct fault *fault);

void input_stats_note_stale(struct input_stats *stats, const char *gcda_path);

/* Moves all of `from`, and leaves it empty. */
void input_stats_add(struct input_stats *stats, struct input_stats *from);

/* Whether there is a usable input, no conflict, and no more skipping than the policy allows. */
bool input_stats_is_acceptable(const struct input_stats *stats, const struct policy *policy);

/* Warns of each stale object, with this text. */
void input_stats_name_stale(struct input_stats *stats, const char *text);

/* Names each skipped file and the stale objects, and gives the reason if the inputs are not
 * acceptable. Returns whether they are. */
bool input_stats_report(struct input_stats *stats, const struct policy *policy);

/* "merged 3 files, skipped 1", and any other fates. Malloc'ed. */
char *input_stats_describe(const struct input_stats *stats, const char *verb);

/* As members of an open object. The first writes only the stale objects. */
void input_stats_put_stale(struct json *json, const struct input_stats *stats);
void input_stats_put_json(struct json *json, const struct input_stats *stats);

void input_stats_free(struct input_stats *stats);

#endif
