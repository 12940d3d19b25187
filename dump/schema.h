/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The members of one file's JSON object. docs/dump.md has the schema. */
#ifndef ARCTALLY_DUMP_SCHEMA_H
#define ARCTALLY_DUMP_SCHEMA_H

#include "cli/json.h"
#include "profile/profile.h"

/* These write up to the first record that is damaged. `trailer` may be null. */
void schema_gcda(struct json *json, const char *path, struct span file, const char *trailer);
void schema_gcno(struct json *json, struct span file);

void schema_counts(struct json *json, const struct row *rows, size_t row_count,
                   const struct object *objects, size_t object_count);

#endif
