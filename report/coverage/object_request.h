/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a caller asks of object_counts.h. */
#ifndef ARCTALLY_REPORT_COVERAGE_OBJECT_REQUEST_H
#define ARCTALLY_REPORT_COVERAGE_OBJECT_REQUEST_H

#include "profile/outline.h"
#include "report/coverage/counts.h"
#include "report/model/order.h"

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

/* gcov shows no artificial function, and so no line of a coroutine's body. We add those, except
 * where its figures are asked for. */
static inline bool request_counts(const struct object_request *request,
                                  const struct outline_function *function)
{
    return function->has_graph && function->has_notes &&
           (!function->notes.artificial || (request->branches == BRANCHES_SOURCE &&
                                            outline_is_coroutine_body(request->outline, function)));
}

#endif
