/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The coverage that one object's counters give to each of its sources.
 *
 * This is pure computation, and any number of threads may call it. Lines and functions get the
 * counts that gcov gives them for that object. */
#ifndef ARCTALLY_REPORT_COVERAGE_OBJECT_COUNTS_H
#define ARCTALLY_REPORT_COVERAGE_OBJECT_COUNTS_H

#include "report/coverage/object_request.h"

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
