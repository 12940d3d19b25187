/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One .gcda, .dyn or .dpi, checked and decoded. */
#ifndef ARCTALLY_PROFILE_CONTENTS_H
#define ARCTALLY_PROFILE_CONTENTS_H

#include "cli/input.h"
#include "format/dyn.h"
#include "profile/object.h"
#include "profile/row.h"

struct contents {
    struct input input;
    uint64_t id;      /* A .dyn's own, the checksum of a .dpi, or 0. */
    struct gcda gcda; /* Of a .gcda. */
    struct dyn dyn;   /* Of a .dyn. */
    bool is_leftover; /* Then the counts are the whole run's, delivered or not. */

    /* Those of a .dyn or .dpi are packed, and their paths are as stored: see rename.h. */
    struct object *objects;
    size_t object_count;
    struct row *rows;
    size_t row_count;

    /* A .dyn's log of labels, or a .dpi's label map. Empty if it has none. */
    struct span labels;
    const struct manifest *manifest; /* Null but for a .dyn with a log. */
};

/* A cursor over the labels, whose errors have the file's offsets. */
static inline struct cursor contents_labels(const struct contents *contents)
{
    struct cursor cursor = cursor_over(contents->labels);
    cursor.origin = contents->input.contents.bytes;
    return cursor;
}

#endif
