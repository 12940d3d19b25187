/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The branches and conditions of one function. For object_counts.c. */
#ifndef ARCTALLY_REPORT_COVERAGE_FUNCTION_BRANCHES_H
#define ARCTALLY_REPORT_COVERAGE_FUNCTION_BRANCHES_H

#include "report/coverage/line_visits.h"
#include "report/coverage/object_request.h"

/* The items that an object has given to one source so far, in no order. */
struct gathered {
    uint32_t source;
    struct writer lines, functions, branches, conditions;
};

/* A function that is being counted. */
struct counting {
    const struct object_request *request;
    const struct outline_function *function;
    struct solved_graph solved;
    struct scratch *work;
    /* For each of the outline's strings that names a file of this function: where its items go, or
     * null if it is left out. */
    struct gathered **by_file;
    /* For each block, the number of its condition and of that one's terms. Null if none has any. */
    uint32_t *condition_of_block, *condition_terms;
};

/* Gathers the decisions that someone wrote. False if the object does not say which they are. */
bool gather_decisions(const struct counting *counting);

/* Gathers the arcs out of the blocks that end on a line: all that gcov lists, or for
 * BRANCHES_SOURCE those that may be decisions. */
void gather_arcs(const struct counting *counting, struct gathered *into, uint32_t line,
                 const uint32_t *blocks, uint32_t count);

/* Call the first once, and the second for each line. */
void find_conditions(struct counting *counting);
void gather_conditions(const struct counting *counting, struct gathered *into, uint32_t line,
                       const uint32_t *blocks, uint32_t count);

#endif
