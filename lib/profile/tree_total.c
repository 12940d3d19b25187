/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/tree_total.h"

#include "cli/memory.h"
#include "counts/combine.h"

#include <stdlib.h>

static void add_member(struct tree_total *total, struct run run)
{
    struct index_search known = index_search(&total->members_by_id, run.id);
    if (!index_next(&known)) {
        index_add(&total->members_by_id, run.id, total->members.count);
        *APPEND(total->members.items, total->members.count) = run;
    } else if (run_compare(&run, &total->members.items[known.item]) > 0) {
        total->members.items[known.item] = run;
    }
}

void tree_total_add(struct tree_total *total, const struct row *row)
{
    total->has_files = true;
    total->runs = row->runs > total->runs ? row->runs : total->runs;
    total->work = count_add(total->work, row->work);

    /* libgcov's files have no epoch, and are known only by their checksums. */
    struct run *own = &total->own;
    own->seal = (int64_t)((uint64_t)own->seal + (uint64_t)row->tree.seal);
    own->written = count_combine(COUNTER_FIRST_RUN, own->written, row->tree.written);
    own->id = (uint64_t)(own->written ? own->written : own->seal);
    for (struct cursor members = cursor_over(row->members); cursor_left(&members);)
        add_member(total, run_read(&members));
}

struct row tree_total_finish(struct tree_total *total, struct scratch *scratch)
{
    struct writer members = {.scratch = scratch};
    run_list_sort(&total->members);
    for (size_t i = 0; i < total->members.count; i++)
        run_write(&members, &total->members.items[i]);
    struct row row = row_anonymous();
    row.runs = total->runs;
    row.work = total->work;
    row.members = writer_span(&members);
    row.tree = total->own;
    free(total->members.items);
    index_free(&total->members_by_id);
    return row;
}
