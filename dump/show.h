/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks one file, and prints it in the chosen way. */
#ifndef ARCTALLY_DUMP_SHOW_H
#define ARCTALLY_DUMP_SHOW_H

#include "cli/walk.h"
#include "print/text.h"
#include "profile/reader.h"

struct show {
    bool check_only;
    struct text_style style;
    struct json *json; /* With its array of files open; null for text. */
    struct reader reader;
};

/* Prints what is readable. False, after a message, if that is not all. */
bool show_file(struct show *show, const struct walk_entry *entry);

#endif
