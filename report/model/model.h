/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A profile as people think of it: functions, their blocks and their calls, with names and lines.
 *
 *     struct model model = model_start(&renaming, with_calls);
 *     for each object: model_add(&model, object, &outline);
 *     model_finish(&model);
 *
 * The copies that several objects have of one inline or static function are one function here. A
 * model owns all that it points to, and belongs to one thread. */
#ifndef ARCTALLY_REPORT_MODEL_H
#define ARCTALLY_REPORT_MODEL_H

#include "report/model/records.h"

/* The renaming, which must outlive the model, moves the sources as it does the .gcda files. */
struct model model_start(const struct renaming *renaming, bool with_calls);

/* The object is unpacked. */
void model_add(struct model *model, const struct object *object, const struct outline *outline);

void model_finish(struct model *model);

/* Demangled. */
const char *model_name(struct model *model, uint32_t function);
const char *model_callee_name(struct model *model, const struct call *call);

/* Null for NONE. */
const char *model_path(const struct model *model, uint32_t source);

/* NONE if the model has no such file. */
uint32_t model_find_source(const struct model *model, const char *path);

/* The function that an object's table has at `position`, or NONE. */
uint32_t model_function_at(const struct model *model, uint64_t path_hash, uint32_t position);

void model_free(struct model *model);

#endif
