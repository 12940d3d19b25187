/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/json.h"

#include "cli/escape.h"

#include <inttypes.h>

static void start_item(struct json *json, const char *key, bool on_new_line)
{
    if (json->has_items)
        fputs(on_new_line ? "," : ", ", json->out);
    if (on_new_line)
        fprintf(json->out, "\n%*s", (int)json->depth, "");
    json->has_items = true;
    if (key) {
        escape_json(json->out, key);
        fputs(": ", json->out);
    }
}

static void open_level(struct json *json, const char *key, bool is_array)
{
    start_item(json, key, !is_array && !key && json->depth);
    fputc(is_array ? '[' : '{', json->out);
    json->arrays = json->arrays << 1 | is_array;
    json->depth++;
    json->has_items = false;
}

void json_open_object(struct json *json, const char *key)
{
    open_level(json, key, false);
}

void json_open_array(struct json *json, const char *key)
{
    open_level(json, key, true);
}

void json_close(struct json *json)
{
    fputc(json->arrays & 1 ? ']' : '}', json->out);
    json->arrays >>= 1;
    json->has_items = true;
    if (--json->depth == 0)
        fputc('\n', json->out);
}

void json_close_to(struct json *json, unsigned depth)
{
    while (json->depth > depth)
        json_close(json);
}

void json_put_number(struct json *json, const char *key, int64_t number)
{
    start_item(json, key, false);
    fprintf(json->out, "%" PRId64, number);
}

void json_put_flag(struct json *json, const char *key, bool flag)
{
    start_item(json, key, false);
    fputs(flag ? "true" : "false", json->out);
}

void json_put_text(struct json *json, const char *key, const char *text)
{
    start_item(json, key, false);
    if (text)
        escape_json(json->out, text);
    else
        fputs("null", json->out);
}

void json_put_fault(struct json *json, const struct fault *fault)
{
    json_put_text(json, "kind", fault_kind_name(fault->kind));
    if (fault->kind == FAULT_CORRUPT)
        json_put_number(json, "offset", (int64_t)fault->offset);
    json_put_text(json, "cause", fault->cause);
}
