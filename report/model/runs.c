/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/runs.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/tally.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool runs_is_library(const struct row *row)
{
    const char *name = name_base(row->identity.module);
    return name_ends_with(name, ".so") || strstr(name, ".so.") ||
           row->identity.ending == ENDING_UNLOAD;
}

bool runs_have_programs(const struct row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].id && !runs_is_library(&rows[i]))
            return true;
    return false;
}

struct use {
    const char *library;
    int64_t runs;
};

static int use_order(const void *a, const void *b)
{
    return strcmp(((const struct use *)a)->library, ((const struct use *)b)->library);
}

int64_t runs_count(const struct row *rows, size_t count)
{
    struct use *uses = xcalloc(count, sizeof *uses);
    for (size_t i = 0; i < count; i++)
        uses[i] =
            (struct use){runs_is_library(&rows[i]) ? rows[i].identity.module : "", rows[i].runs};
    qsort(uses, count, sizeof *uses, use_order);

    int64_t most = 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = count_add(i && use_order(&uses[i - 1], &uses[i]) == 0 ? sum : 0, uses[i].runs);
        most = sum > most ? sum : most;
    }
    free(uses);
    return most;
}

char *runs_ending(const struct row *row)
{
    const struct identity *identity = &row->identity;
    if (!row->id)
        return xstrdup("not recorded");
    if (runs_is_unfinished(row))
        return xstrdup("running or killed");
    if (identity->ending == ENDING_EXIT && identity->detail >= 0)
        return xasprintf("exit %" PRId64, identity->detail);
    if (identity->ending == ENDING_SIGNAL)
        return xasprintf("signal %" PRId64 " (%s)", identity->detail,
                         strsignal((int)identity->detail));
    return xstrdup(row_ending_name(row));
}

bool runs_ended_badly(const struct row *row)
{
    return row->identity.ending == ENDING_SIGNAL ||
           (row->identity.ending == ENDING_EXIT && row->identity.detail > 0);
}
