/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints or validates a portable profile. docs/dump.md describes the text and the JSON. */
#ifndef ARCTALLY_DUMP_PORTABLE_H
#define ARCTALLY_DUMP_PORTABLE_H

#include "dump/show.h"

/* With JSON, it writes members of an open object. It replaces the fault, with none if the file is
 * whole. */
void show_portable(const struct show *show, const struct input *input, struct fault *fault);

#endif
