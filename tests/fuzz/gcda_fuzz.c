/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tests/fuzz/fuzz.h"

#include "dump/schema.h"
#include "print/records.h"
#include "print/text.h"

enum { MOST_COUNTERS = 1 << 12 };

static bool is_small(struct span input)
{
    struct records records;
    if (!records_of_gcda(&records, input))
        return true;
    size_t counters = 0;
    for (struct record record; records_next(&records, &record);)
        counters += record.count;
    records_close(&records);
    return counters <= MOST_COUNTERS;
}

void fuzz(struct span input, struct scratch *scratch)
{
    struct cursor cursor = cursor_over(input);
    struct gcda gcda;
    gcda_open(&cursor, &gcda);
    if (input_kind_of(input) != INPUT_GCDA || !is_small(input))
        return;
    struct json json = {.out = stdout};
    json_open_object(&json, NULL);
    schema_gcda(&json, "input", input, NULL);
    text_gcda("input", input, &(struct text_style){.contents = true, .stable = input.size % 2});
    fuzz_read(input, scratch);
}
