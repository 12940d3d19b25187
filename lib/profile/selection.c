/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/selection.h"

#include "cli/memory.h"
#include "cli/number.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool add_range(struct selection *selection, char *text)
{
    char *dash = strchr(text, '-');
    if (dash)
        *dash = '\0';
    struct rank_range range;
    if (!number_parse(text, 0, INT64_MAX, &range.first) ||
        !number_parse(dash ? dash + 1 : text, range.first, INT64_MAX, &range.last))
        return false;
    *APPEND(selection->ranks, selection->rank_count) = range;
    return true;
}

bool selection_add_ranks(struct selection *selection, const char *list)
{
    struct words ranges = {0};
    words_add_list(&ranges, list);
    bool valid = ranges.count > 0;
    for (size_t i = 0; valid && i < ranges.count; i++)
        valid = add_range(selection, ranges.items[i]);
    words_free(&ranges);
    return valid;
}

/* A test's name may itself hold brackets or stars. */
static bool matches_any(const struct words *patterns, const char *text)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (strcmp(patterns->items[i], text) == 0 || fnmatch(patterns->items[i], text, 0) == 0)
            return true;
    return !patterns->count;
}

static bool matches_rank(const struct selection *selection, int64_t rank)
{
    for (size_t i = 0; i < selection->rank_count; i++)
        if (rank >= selection->ranks[i].first && rank <= selection->ranks[i].last)
            return true;
    return !selection->rank_count;
}

bool selection_matches(const struct selection *selection, const struct row *row)
{
    const struct identity *identity = &row->identity;
    return matches_any(&selection->labels, identity->label) &&
           matches_any(&selection->hosts, identity->host) &&
           matches_any(&selection->jobs, identity->job) && matches_rank(selection, identity->rank);
}

bool selection_has_label(const struct selection *selection, const char *label)
{
    return matches_any(&selection->labels, label);
}

void selection_free(struct selection *selection)
{
    words_free(&selection->labels);
    words_free(&selection->hosts);
    words_free(&selection->jobs);
    free(selection->ranks);
    *selection = (struct selection){0};
}
