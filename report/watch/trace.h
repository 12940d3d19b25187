/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A timeline in the Trace Event format, which Perfetto and chrome://tracing open.
 *
 * Each rank is a process, with a counter for its work per second and a slice named after the
 * function that did most of it. Readers accept a file that lacks its closing bracket, so one whose
 * writer was killed is of use. Functions return 0 or an errno value. */
#ifndef ARCTALLY_REPORT_TRACE_H
#define ARCTALLY_REPORT_TRACE_H

#include "report/watch/interval.h"

#include <stdio.h>

/* Start with zeros. */
struct trace {
    FILE *out;
    bool has_events;
    double end;
    struct words tracks; /* Their names. A track's process id is its position, from 1. */
    struct index by_name;
};

int trace_open(struct trace *trace, const char *path);

/* The subjects were read WITH_PORTIONS. */
int trace_add(struct trace *trace, const struct interval *interval);

int trace_close(struct trace *trace);

#endif
