/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What became of each input of a sum, and whether that is good enough to go on. */
#ifndef ARCTALLY_PROFILE_CENSUS_H
#define ARCTALLY_PROFILE_CENSUS_H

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
struct census {
    size_t files[FATES];
    struct skipped *skipped; /* As many as files[FATE_SKIPPED]. */
    char *overlap;           /* A .dpi that shares only some of its runs with other inputs. */
    char *shared_path;       /* A .gcda that two objects of one program both name. */
    bool remapped;           /* Some path was. */
};

/* Takes the fault over, and leaves it clear. */
void census_skip(struct census *census, const char *path, struct fault *fault);

/* Moves all of `from`, and leaves it empty. */
void census_add(struct census *census, struct census *from);

/* Whether there is a usable input, and no more are skipped than the policy allows. */
bool census_is_acceptable(const struct census *census, const struct policy *policy);

/* Names each skipped file, in the order of paths, and says why the census is not acceptable, if it
 * is not. Returns whether it is. */
bool census_report(struct census *census, const struct policy *policy);

/* "merged 3 files, skipped 1", and any other fates. Malloc'ed. */
char *census_describe(const struct census *census, const char *verb);

/* As members of an open object. */
void census_put_json(struct json *json, const struct census *census);

void census_free(struct census *census);

#endif
