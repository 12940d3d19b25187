/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes JSON as a stream, so that output of any size takes no memory, and needs no library.
 *
 * `key` names a member of an object, and is null for an item of an array and for the document. */
#ifndef ARCTALLY_CLI_JSON_H
#define ARCTALLY_CLI_JSON_H

#include "cli/fault.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Start with {.out = ...}. */
struct json {
    FILE *out;
    unsigned depth;
    uint64_t arrays; /* A bit for each open level. */
    bool has_items;  /* In the innermost one. */
};

void json_open_object(struct json *json, const char *key);
void json_open_array(struct json *json, const char *key);
void json_close(struct json *json);

/* Closes whatever is open below that depth. */
void json_close_to(struct json *json, unsigned depth);

void json_put_number(struct json *json, const char *key, int64_t number);
void json_put_flag(struct json *json, const char *key, bool flag);
void json_put_text(struct json *json, const char *key, const char *text); /* Or null. */

/* As members of an open object. */
void json_put_fault(struct json *json, const struct fault *fault);

#endif
