/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/policy.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Each thread holds a sum of its own, so many are used only on request. */
enum { MOST_THREADS = 1024, MOST_DEFAULT_THREADS = 8, PERCENT = 100 };

static bool refuse(const char *option, const char *wanted, const char *value)
{
    diag_usage("%s takes %s, not '%s'", option, wanted, value);
    return false;
}

static bool parse_limit(struct policy *policy, const char *value)
{
    struct ratio *limit = &policy->limit;
    policy->skip_corrupt = true;
    policy->max_skipped = value;
    policy->limit_is_percentage = name_ends_with(value, "%");
    limit->denominator = 1;
    if (!policy->limit_is_percentage)
        return number_parse(value, 0, INT64_MAX, &limit->numerator);

    char *number = xasprintf("%.*s", (int)strlen(value) - 1, value);
    bool valid = number_parse_ratio(number, limit) &&
                 limit->numerator <= (__int128)PERCENT * limit->denominator;
    free(number);
    return valid;
}

static bool parse_remap(struct policy *policy, const char *value)
{
    const char *sign = strchr(value, '=');
    if (!sign || sign == value)
        return false;
    char *from = xasprintf("%.*s", (int)(sign - value), value);
    renaming_add(&policy->renaming, from, sign + 1);
    free(from);
    return true;
}

static bool parse_count(const char *value, int64_t least, int64_t most, unsigned *count)
{
    int64_t number;
    bool valid = number_parse(value, least, most, &number);
    *count = (unsigned)number;
    return valid;
}

bool policy_parse(struct policy *policy, int option, const char *value)
{
    struct selection *selection = &policy->selection;
    switch (option) {
    case 'j':
        return parse_count(value, 1, MOST_THREADS, &policy->threads) ||
               refuse("-j", "a number from 1 to 1024", value);
    case POLICY_MAX_SKIPPED:
        return parse_limit(policy, value) ||
               refuse("--max-skipped", "a number of files, or a share from 0% to 100%", value);
    case POLICY_RANK:
        return selection_add_ranks(selection, value) ||
               refuse("--rank", "numbers and ranges, such as 0-3,8", value);
    case POLICY_REMAP:
        return parse_remap(policy, value) || refuse("--remap", "two folders, as OLD=NEW", value);
    case POLICY_STRIP:
        return parse_count(value, 0, PATH_MAX, &policy->renaming.strip) ||
               refuse("--strip", "a number of folders", value);
    case POLICY_SKIP_CORRUPT:
        policy->skip_corrupt = true;
        return true;
    default:
        words_add(option == POLICY_LABEL  ? &selection->labels
                  : option == POLICY_HOST ? &selection->hosts
                                          : &selection->jobs,
                  value);
        return true;
    }
}

unsigned policy_threads(const struct policy *policy)
{
    if (policy->threads)
        return policy->threads;
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors) != 0 ||
        CPU_COUNT(&processors) > MOST_DEFAULT_THREADS)
        return MOST_DEFAULT_THREADS;
    return (unsigned)CPU_COUNT(&processors);
}

bool policy_allows(const struct policy *policy, size_t skipped, size_t total)
{
    if (!policy->max_skipped)
        return policy->skip_corrupt || !skipped;
    __int128 scaled = (__int128)skipped * policy->limit.denominator;
    if (policy->limit_is_percentage)
        return scaled * PERCENT <= (__int128)total * policy->limit.numerator;
    return scaled <= policy->limit.numerator;
}

void policy_free(struct policy *policy)
{
    selection_free(&policy->selection);
    renaming_free(&policy->renaming);
}
