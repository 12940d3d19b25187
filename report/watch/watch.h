/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The view `watch`: reads a spool again and again, and shows what grew in between. */
#ifndef ARCTALLY_REPORT_WATCH_H
#define ARCTALLY_REPORT_WATCH_H

#include "report/options.h"

/* Ends after options->count intervals, or at SIGINT, SIGTERM or SIGHUP. Returns an exit status. */
int watch(const struct options *options, const struct operands *operands);

#endif
