/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The input is a .gcda. Its receipts are read, and the runs that they list are compared. */
#include "tests/fuzz/fuzz.h"

#include "cli/memory.h"
#include "counts/packed.h"
#include "profile/receipts.h"
#include "profile/run_cover.h"

#include <stdlib.h>

static void read_receipts(struct receipts *receipts, const struct table *table,
                          struct scratch *scratch, struct fault *fault)
{
    struct run_set *sets = NULL;
    size_t count = 0;
    struct receipt receipt;
    struct extent counts, first = {0};
    while (receipts_next(receipts, &receipt, &counts, scratch, fault)) {
        first = count ? first : counts;
        *APPEND(sets, count) = (struct run_set){.runs = receipt.runs};
    }
    struct cursor packed = cursor_over(receipts_counts(receipts, first));
    packed_check(&packed, &table->shape);
    run_cover(sets, count, &(struct conflict){0}, scratch);
    free(sets);
}

void fuzz(struct span input, struct scratch *scratch)
{
    struct cursor cursor = cursor_over(input);
    struct gcda gcda;
    if (!gcda_open(&cursor, &gcda))
        return;
    struct writer encoded = {.scratch = scratch};
    gcda_write_table(&encoded, &gcda, "");
    struct table table;
    cursor = cursor_over(writer_span(&encoded));
    if (!table_read(&cursor, &table) || !fuzz_is_small(&table))
        return;

    struct object stored = object_of_gcda(&gcda, "fuzz.gcda", 0, scratch);
    struct receipts receipts;
    struct fault fault = {0};
    if (receipts_open(&receipts, "fuzz.gcda", input, &gcda, &stored, scratch, &fault))
        read_receipts(&receipts, &table, scratch, &fault);
    receipts_close(&receipts);
    fault_clear(&fault);
}
