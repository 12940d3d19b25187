/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of every command that sums profiles: which inputs count, and what a bad one means.
 *
 * A command puts POLICY_SHORT_OPTIONS, POLICY_OPTIONS and POLICY_HELP among its own, and hands
 * what getopt_long returns to policy_parse. */
#ifndef ARCTALLY_PROFILE_POLICY_H
#define ARCTALLY_PROFILE_POLICY_H

#include "cli/number.h"
#include "profile/rename.h"
#include "profile/selection.h"

#include <getopt.h>

/* Start with zeros. */
struct policy {
    unsigned threads; /* 0: one for each processor, within reason. */
    struct selection selection;
    struct renaming renaming;

    bool skip_corrupt;
    const char *max_skipped; /* As it was typed, or null for no limit. */
    struct ratio limit;
    bool limit_is_percentage;
};

/* A command's own long options count from POLICY_END. */
enum {
    POLICY_SKIP_CORRUPT = 256,
    POLICY_MAX_SKIPPED,
    POLICY_LABEL,
    POLICY_HOST,
    POLICY_RANK,
    POLICY_JOB,
    POLICY_REMAP,
    POLICY_STRIP,
    POLICY_END
};

#define POLICY_SHORT_OPTIONS "j:"

/* clang-format off */
#define POLICY_OPTIONS                                              \
    {"threads", required_argument, NULL, 'j'},                      \
    {"skip-corrupt", no_argument, NULL, POLICY_SKIP_CORRUPT},       \
    {"max-skipped", required_argument, NULL, POLICY_MAX_SKIPPED},   \
    {"label", required_argument, NULL, POLICY_LABEL},               \
    {"host", required_argument, NULL, POLICY_HOST},                 \
    {"rank", required_argument, NULL, POLICY_RANK},                 \
    {"job", required_argument, NULL, POLICY_JOB},                   \
    {"remap", required_argument, NULL, POLICY_REMAP},               \
    {"strip", required_argument, NULL, POLICY_STRIP}
/* clang-format on */

#define POLICY_HELP                                                                   \
    "  -j, --threads=N         read with N threads\n"                                 \
    "      --skip-corrupt      go on without the inputs that cannot be used\n"        \
    "      --max-skipped=N[%]  the same, but fail if more than so many are skipped\n" \
    "      --label=PATTERN     take only the counts with this label\n"                \
    "      --host=PATTERN      take only runs on this host\n"                         \
    "      --job=PATTERN       take only runs of this batch job\n"                    \
    "      --rank=LIST         take only these MPI ranks, such as 0-3,8\n"            \
    "      --remap=OLD=NEW     move the paths below the folder OLD to NEW\n"          \
    "      --strip=N           then drop N leading folders from each path\n"

static inline bool policy_has_option(int option)
{
    return option == 'j' || (option >= POLICY_SKIP_CORRUPT && option < POLICY_END);
}

/* False, after a message, for wrong usage. `value` must outlive the policy. */
bool policy_parse(struct policy *policy, int option, const char *value);

unsigned policy_threads(const struct policy *policy);

/* Whether so many of all the inputs may be skipped. */
bool policy_allows(const struct policy *policy, size_t skipped, size_t total);

void policy_free(struct policy *policy);

#endif
