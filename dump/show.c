/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "dump/show.h"

#include "cli/memory.h"
#include "dump/portable.h"
#include "dump/schema.h"
#include "profile/dpi.h"

#include <stdlib.h>

static const char *trailer_name(const struct contents *contents, const struct fault *fault)
{
    if (fault->kind)
        return NULL;
    if (contents->gcda.trailer.state == TRAILER_NONE)
        return "none";
    return contents->gcda.trailer.state == TRAILER_SEALED ? "sealed" : "outdated";
}

static void show_text(const struct show *show, const struct contents *contents, struct fault *fault)
{
    const struct input *input = &contents->input;
    if (dpi_is_portable(input->contents)) {
        show_portable(input, NULL, show->check_only ? NULL : &show->style, fault);
    } else if (show->check_only) {
        return;
    } else if (input->kind == INPUT_GCDA) {
        text_gcda(input->path, input->contents, &show->style);
    } else if (input->kind == INPUT_GCNO) {
        text_gcno(input->path, input->contents, &show->style);
    } else {
        for (size_t i = 0; i < contents->row_count; i++)
            text_row(input->path, &contents->rows[i]);
        for (size_t i = 0; i < contents->object_count; i++)
            text_object(input->path, &contents->objects[i], &show->style);
    }
}

static void show_json(const struct show *show, const struct contents *contents, struct fault *fault)
{
    const struct input *input = &contents->input;
    struct json *json = show->json;
    json_open_object(json, NULL);
    json_put_text(json, "path", input->path);
    json_put_text(json, "kind", input_kind_name(input->kind));
    enum input_kind kind = show->check_only ? INPUT_FOREIGN : input->kind;
    if (dpi_is_portable(input->contents))
        show_portable(input, show->check_only ? NULL : json, NULL, fault);
    else if (kind == INPUT_GCDA)
        schema_gcda(json, input->path, input->contents, trailer_name(contents, fault));
    else if (kind == INPUT_GCNO)
        schema_gcno(json, input->contents);
    else if (kind != INPUT_FOREIGN)
        schema_counts(json, contents->rows, contents->row_count, contents->objects,
                      contents->object_count);
    if (fault->kind) {
        json_open_object(json, "error");
        json_put_fault(json, fault);
        json_close(json);
    }
    json_close(json);
}

bool show_file(struct show *show, const struct walk_entry *entry)
{
    const char *path = entry->path;
    struct contents contents;
    struct fault fault = {0};
    reader_read(&show->reader, path, path, entry->operand->contents, &contents, &fault);
    if (contents.input.is_missing && walk_may_vanish(entry)) {
        fault_clear(&fault);
        return true;
    }
    if (show->json)
        show_json(show, &contents, &fault);
    else
        show_text(show, &contents, &fault);

    bool whole = !fault.kind;
    if (!whole) {
        char *message = fault_describe(&fault, path);
        fflush(stdout);
        diag_error("%s", message);
        free(message);
        fault_clear(&fault);
    }
    return whole;
}
