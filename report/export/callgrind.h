/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a model in the format of valgrind's callgrind, with block executions for its one event. */
#ifndef ARCTALLY_REPORT_CALLGRIND_H
#define ARCTALLY_REPORT_CALLGRIND_H

#include "report/model/model.h"

#include <stdio.h>

/* The model has its calls. The caller checks the stream for errors. */
void callgrind_write(FILE *out, struct model *model);

#endif
