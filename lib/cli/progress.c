/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char FULL[] = "##############################";

enum { WIDTH = sizeof FULL - 1, PERCENT = 100 };

bool progress_is_possible(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void progress_step(struct progress *progress)
{
    size_t done = ++progress->done, total = progress->total;
    if (done > total || (done > 1 && PERCENT * done / total == PERCENT * (done - 1) / total))
        return;
    fprintf(stderr, "\r[%-*.*s] %3zu%% %zu/%zu files", WIDTH, (int)(WIDTH * done / total), FULL,
            PERCENT * done / total, done, total);
}

void progress_end(struct progress *progress)
{
    if (progress->done)
        fputs("\r\033[K", stderr);
    progress->done = 0;
}
