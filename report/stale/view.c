/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/stale/view.h"

#include "cli/memory.h"
#include "cli/number.h"
#include "portable/fit_record.h"
#include "report/model/demangle.h"
#include "report/model/order.h"

#include <stdlib.h>
#include <string.h>

/* A function of the profile that did not fit exactly. Its counts are block executions. */
struct loss {
    const struct portable_function *function;
    double counts, lost;
};

struct staleness {
    struct sheet *sheet;
    double total, exact, matched, lost;
    struct loss *losses;
    size_t loss_count;
};

static void add_function(struct staleness *staleness, const struct portable_function *function,
                         unsigned share)
{
    double counts = (double)portable_weight(function);
    staleness->total += counts;
    if (share == FIT_EXACT) {
        staleness->exact += counts;
    } else if (counts > 0) {
        double lost = counts * (FIT_WHOLE - share) / FIT_WHOLE;
        staleness->matched += counts - lost;
        staleness->lost += lost;
        staleness->losses[staleness->loss_count++] = (struct loss){function, counts, lost};
    }
}

static int greatest_loss_first(const void *first, const void *second)
{
    const struct loss *a = first, *b = second;
    if (a->lost != b->lost)
        return ORDER(b->lost, a->lost);
    if (a->counts != b->counts)
        return ORDER(b->counts, a->counts);
    int order = strcmp(a->function->source, b->function->source);
    return order ? order : strcmp(a->function->name, b->function->name);
}

static void fill_loss(void *context, size_t row, struct cell *cells)
{
    const struct staleness *staleness = context;
    const struct loss *loss = &staleness->losses[row];
    char *name = demangle(loss->function->name);
    *cells++ = cell_share(loss->lost, staleness->total);
    *cells++ = cell_share(loss->counts, staleness->total);
    *cells++ = cell_text(loss->lost < loss->counts ? "matched" : "lost");
    *cells++ = cell_text(loss->function->source);
    *cells = cell_text(sheet_format(staleness->sheet, "%s", name));
    free(name);
}

static void add_facts(struct sheet *sheet, const struct staleness *staleness,
                      const struct fits *fits)
{
    double total = staleness->total;
    sheet_add_fact(sheet, "kept", "Counts kept", cell_share(total - staleness->lost, total));
    sheet_add_fact(sheet, "exact", "  fitted exactly", cell_share(staleness->exact, total));
    sheet_add_fact(sheet, "matched", "  matched", cell_share(staleness->matched, total));
    sheet_add_fact(sheet, "lost", "Counts lost", cell_share(staleness->lost, total));
    sheet_add_fact(sheet, "units", "Units built with it", cell_size(fits->units));
    sheet_add_fact(sheet, "functions_unchanged", "  unchanged functions", cell_size(fits->exact));
    sheet_add_fact(sheet, "functions_matched", "  matched functions", cell_size(fits->matched));
    sheet_add_fact(sheet, "functions_estimated", "  with GCC's estimates",
                   cell_size(fits->estimated));
    if (fits->foreign_units)
        words_add(&sheet->notes,
                  sheet_format(sheet, "left out: %zu unit%s built with another profile, as in %s",
                               fits->foreign_units, plural(fits->foreign_units),
                               fits->foreign_file));
    if (total == 0)
        words_add(&sheet->notes, "the profile has no counts; train again");
}

double view_stale(struct sheet *sheet, const struct fits *fits)
{
    static const struct column columns[] = {
        {"lost", "lost"},     {"share", "share"},       {"state", "state"},
        {"source", "source"}, {"function", "function"}, {0},
    };
    const struct fitted_part *end = fits->parts + fits->profile.part_count;
    size_t function_count = 0, losing = 0;
    for (const struct fitted_part *fitted = fits->parts; fitted < end; fitted++)
        function_count += fitted->part.function_count;
    struct staleness staleness = {
        sheet, .losses = SCRATCH_ARRAY(&sheet->memory, struct loss, function_count)};
    for (const struct fitted_part *fitted = fits->parts; fitted < end; fitted++)
        for (uint32_t i = 0; i < fitted->part.function_count; i++)
            add_function(&staleness, &fitted->part.functions[i], fitted->shares[i]);
    qsort(staleness.losses, staleness.loss_count, sizeof(struct loss), greatest_loss_first);
    while (losing < staleness.loss_count && staleness.losses[losing].lost > 0)
        losing++;

    sheet->facts_lead = true;
    add_facts(sheet, &staleness, fits);
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "functions",
                               .title = "Functions of the profile, by the counts that they lost",
                               .columns = columns,
                               .row_count = staleness.loss_count,
                               .notable_count = losing,
                               .fill = fill_loss,
                               .context = SHEET_KEEP(sheet, staleness),
                           });
    return staleness.total > 0 ? 1 - staleness.lost / staleness.total : 0;
}
