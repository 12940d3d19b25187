/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An object on its way into a model. For the files of this folder. */
#ifndef ARCTALLY_REPORT_ADDING_H
#define ARCTALLY_REPORT_ADDING_H

#include "report/model/records.h"

struct adding {
    struct model *model;
    const struct object *object;
    const struct outline *outline;
    const char *path;

    /* For each of the outline's strings: what it names, or NONE. */
    uint32_t *sources, *functions;
};

struct place adding_place(struct adding *adding, uint32_t file, uint32_t line);

/* body.c. A new body with this copy's counts, in model->body_memory. */
struct body *body_of_copy(struct adding *adding, const struct outline_function *copy);

/* Adds the counts to the function's body of the same shape, or else makes it one of the function's
 * and returns true. */
bool body_join(struct function *function, struct body *body);

/* calls.c */
void calls_add(struct adding *adding, const struct outline_function *copy, uint32_t caller,
               const struct body *body);
void calls_finish(struct model *model);

#endif
