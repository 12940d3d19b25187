/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the command line of a merge. */
#ifndef ARCTALLY_MERGING_COMMAND_LINE_H
#define ARCTALLY_MERGING_COMMAND_LINE_H

#include "merging/options.h"

enum { OPTIONS_GO_ON = -1 };

/* Returns OPTIONS_GO_ON, or an exit status after a message or an answer to --help. */
int options_parse(struct options *options, int argc, char **argv);

void options_free(struct options *options);

#endif
