/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The coverage that one object's counters give to each of its sources.
 *
 * This is pure computation, and any number of threads may call it. Lines and functions get the
 * counts that gcov gives them for that object. */
#ifndef ARCTALLY_REPORT_COVERAGE_OBJECT_COUNTS_H
#define ARCTALLY_REPORT_COVERAGE_OBJECT_COUNTS_H

#include "report/coverage/counts.h"
#include "report/model/order.h"
#include "report/model/outline.h"

enum branch_kind {
    BRANCHES_SOURCE, /* The decisions that someone wrote, once for all instantiations. */
    BRANCHES_GCC,    /* The arcs that gcov lists. */
};

struct object_request {
    const struct outline *outline;
    /* The tally that the outline's heads point into, or null if the object never ran. */
    const int64_t *words;
    enum branch_kind branches;
    bool only_reached; /* Leaves out the functions whose counters are all zero. */

    /* Gives the caller's number for a file that the outline names, or NONE to leave it out. It is
     * asked once for each name. */
    uint32_t (*source_of)(void *context, const char *name);
    void *context;
};

struct object_source {
    uint32_t source;
    struct file_counts counts; /* Its symbols point into the outline. */
};

struct object_counts {
    struct object_source *sources;
    size_t count;
};

/* The result lives in the scratch, which is a heap_scratch. `passing` is another, which is rewound.
 */
struct object_counts object_counts_of(const struct object_request *request, struct scratch *scratch,
                                      struct scratch *passing);

#endif
