/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tests/fuzz/fuzz.h"

#include "dump/schema.h"
#include "print/text.h"

void fuzz(struct span input, struct scratch *scratch)
{
    if (input_kind_of(input) != INPUT_GCNO)
        return;
    struct json json = {.out = stdout};
    json_open_object(&json, NULL);
    schema_gcno(&json, input);
    text_gcno("input", input, &(struct text_style){.contents = true, .escape = true});
    fuzz_read(input, scratch);
}
