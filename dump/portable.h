/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints or validates a portable profile. docs/dump.md describes the text and the JSON. */
#ifndef ARCTALLY_DUMP_PORTABLE_H
#define ARCTALLY_DUMP_PORTABLE_H

#include "cli/input.h"
#include "cli/json.h"
#include "print/text.h"

/* Writes members of an open object to `json`, or else text in `style`, or with neither only
 * validates. It replaces the fault, with none if the file is
 * whole. */
void show_portable(const struct input *input, struct json *json, const struct text_style *style,
                   struct fault *fault);

#endif
