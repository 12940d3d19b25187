/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes one page that needs no other file and no network. report/page/ has its script. */
#ifndef ARCTALLY_REPORT_HTML_H
#define ARCTALLY_REPORT_HTML_H

#include "report/export/page_sources.h"

#include <stdio.h>

struct html_options {
    enum listed_sources sources;
    size_t top; /* The most rows of blocks and of calls, or 0 for all. */
    const struct coverage_options *coverage;
};

/* The subject was read WITH_CALLS and WITH_PORTIONS. Says on stderr what the page lacks. The caller
 * checks the stream for errors. */
void html_write(FILE *out, struct subject *subject, const struct html_options *options);

#endif
