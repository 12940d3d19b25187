/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of one input's identity. */
#include "cli/escape.h"
#include "print/text.h"

#include "base/number.h"
#include <inttypes.h>
#include <time.h>

static void print_text(const char *key, const char *text)
{
    if (!*text)
        return;
    printf(", %s=`", key);
    escape_text(stdout, text);
    putchar('\'');
}

static void print_time(const char *key, int64_t nanoseconds)
{
    time_t seconds = (time_t)(nanoseconds / NS_PER_SECOND);
    char text[sizeof "1970-01-01T00:00:00Z"];
    struct tm parts;
    if (gmtime_r(&seconds, &parts) && strftime(text, sizeof text, "%FT%TZ", &parts))
        printf(", %s=%s", key, text);
}

static void print_identity(const struct row *row)
{
    const struct identity *identity = &row->identity;
    printf(", id=%016" PRIx64 ", %s", row->id, row->sealed ? "sealed" : "unsealed");
    print_text("module", identity->module);
    print_text("host", identity->host);
    printf(", pid=%" PRId64, identity->pid);
    if (identity->rank >= 0)
        printf(", rank=%" PRId64, identity->rank);
    print_text("job", identity->job);
    print_text("step", identity->step);
    print_text("label", identity->label);
    print_time("started", identity->started);
    print_time("written", identity->written);
    printf(", ending=%s", row_ending_name(row));
    if (identity->ending == ENDING_SIGNAL ||
        (identity->ending == ENDING_EXIT && identity->detail >= 0))
        printf(" %" PRId64, identity->detail);
}

void text_row(const char *path, const struct row *row)
{
    escape_text(stdout, path);
    printf(":input runs=%" PRId64 ", work=%" PRId64, row->runs, row->work);
    if (row->id)
        print_identity(row);
    putchar('\n');
}
