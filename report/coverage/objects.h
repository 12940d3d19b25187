/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds every object that the inputs know of, whether it ran or not, with its graphs and counts.
 *
 * Each build of an object is kept apart from the others, so none makes an input stale. sources.h
 * decides, file by file, which builds still describe the code. */
#ifndef ARCTALLY_REPORT_COVERAGE_OBJECTS_H
#define ARCTALLY_REPORT_COVERAGE_OBJECTS_H

#include "report/model/subject.h"

struct compiled_object {
    const struct outline *outline;
    const int64_t *words; /* The tally that the outline points into, or null if it never ran. */
    /* When it was compiled, and when its .gcno was written, which a compiler cache makes later.
     * In milliseconds since 1970. */
    int64_t compiled, written;
    const char *gcno_path; /* Null if the outline is a table's. */
};

struct object_search {
    const struct scope *scope;
    const struct operands *operands;
    bool is_silent; /* As in struct load. */

    /* It is called on several threads. Both scratches are rewound after it. */
    void (*take)(void *context, const struct compiled_object *object, struct scratch *scratch,
                 struct scratch *passing);
    void *context;

    /* What the search adds to. The caller reports on the stats, and frees them. */
    struct input_stats stats;
    struct words *notes;
    bool found_nothing; /* Neither counts nor a .gcno. */
};

void objects_search(struct object_search *search);

#endif
