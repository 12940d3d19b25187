/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line of arctally-report. */
#ifndef ARCTALLY_REPORT_OPTIONS_H
#define ARCTALLY_REPORT_OPTIONS_H

#include "report/changes/change_set.h"
#include "report/coverage/gate.h"
#include "report/export/html.h"
#include "report/sheet/sheet.h"

enum view {
    VIEW_SUMMARY,
    VIEW_FUNCTIONS,
    VIEW_BLOCKS,
    VIEW_CALLS,
    VIEW_RANKS,
    VIEW_DIFF,
    VIEW_CALLGRIND,
    VIEW_HTML,
    VIEW_WATCH,
    VIEW_COVERAGE,
    VIEW_STALE,
    VIEW_TESTS,
    VIEWS
};

extern const char *const VIEW_NAMES[VIEWS];

/* Start with zeros. The texts point into the arguments. */
struct options {
    enum view view;
    char **inputs;
    size_t input_count;
    struct scope scope;

    const char *output; /* Null for stdout. */
    struct style style;
    bool has_top;

    const char *min_overlap; /* As it was typed, or null. */
    double least_overlap;
    enum listed_sources sources;
    const char *trace;
    double interval; /* In seconds. */
    int64_t count;   /* Of intervals, or 0 for no end. */

    struct coverage_options coverage;
    struct change_options changes;
    struct gate gate;
    const char *fail_under; /* As it was typed, or null. */
    double least_kept;      /* The same for `stale`, from 0 to 1. */

    const char *line, *function; /* For `tests`. Null if they were not given. */
    bool minimal;
};

enum { GO_ON = -1 };

/* Returns GO_ON, or an exit status once it has printed the help or a message. */
int options_parse(struct options *options, int argc, char **argv);

void options_free(struct options *options);

#endif
