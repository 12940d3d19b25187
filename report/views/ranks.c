/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The view `ranks`: how evenly the work fell, and which functions made it uneven. */
#include "cli/memory.h"
#include "report/views/heat.h"
#include "report/views/views.h"

#include <stdlib.h>
#include <string.h>

/* Of some ranks' work. Start with zeros. */
struct spread {
    size_t count;
    __int128 sum;
    int64_t least, most;
    int64_t busiest;
};

static void spread_add(struct spread *spread, int64_t rank, int64_t work)
{
    if (!spread->count || work < spread->least)
        spread->least = work;
    if (!spread->count || work > spread->most) {
        spread->most = work;
        spread->busiest = rank;
    }
    spread->count++;
    spread->sum += work;
}

static int64_t mean_of(__int128 sum, size_t count)
{
    return count ? (int64_t)((sum + count / 2) / count) : 0;
}

static struct cell over_mean(int64_t work, const struct spread *spread)
{
    return cell_ratio((double)work * (double)spread->count, (double)spread->sum);
}

struct by_rank {
    const struct rank *ranks;
    struct spread spread;
    struct heat_list order;
};

static void fill_rank(void *context, size_t row, struct cell *cells)
{
    const struct by_rank *table = context;
    const struct rank *rank = &table->ranks[table->order.items[row].item];
    *cells++ = cell_number(rank->number);
    *cells++ = cell_count(rank->work);
    *cells++ = over_mean(rank->work, &table->spread);
    *cells++ = cell_count(rank->runs);
    *cells = cell_text(rank->hosts);
}

/* Returns the busiest, or null if there is no rank. */
static const struct rank *add_ranks(struct sheet *sheet, const struct ranks *ranks)
{
    static const struct column columns[] = {
        {"rank", "rank"}, {"work", "work"}, {"over_mean", "/ mean"},
        {"runs", "runs"}, {"host", "host"}, {0},
    };
    size_t count = ranks->numbered;
    struct by_rank table = {ranks->items, .order = heat_start(count, &sheet->memory)};
    for (size_t i = 0; i < count; i++) {
        table.order.items[i].heat = ranks->items[i].work;
        spread_add(&table.spread, ranks->items[i].number, ranks->items[i].work);
    }
    heat_sort(&table.order);
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "ranks",
                               .title = "Ranks, by work (the sum of their counters)",
                               .columns = columns,
                               .row_count = count,
                               .notable_count = count,
                               .fill = fill_rank,
                               .context = SHEET_KEEP(sheet, table),
                           });

    const struct spread *spread = &table.spread;
    const struct rank *busiest = count ? &ranks->items[table.order.items->item] : NULL;
    sheet_add_fact(sheet, "ranks", "Ranks", cell_size(count));
    sheet_add_fact(sheet, "least", "Least work", cell_if(count, cell_count(spread->least)));
    sheet_add_fact(sheet, "mean", "Mean work",
                   cell_if(count, cell_count(mean_of(spread->sum, count))));
    sheet_add_fact(sheet, "most", "Most work", cell_if(count, cell_count(spread->most)));
    sheet_add_fact(sheet, "imbalance", "Most / mean", over_mean(spread->most, spread));
    sheet_add_fact(sheet, "busiest_rank", "Busiest rank",
                   cell_if(count, cell_number(spread->busiest)));
    sheet_add_fact(sheet, "busiest_host", "Its host", cell_text(busiest ? busiest->hosts : NULL));
    return busiest;
}

struct host {
    const char *name;
    int64_t work;
    struct spread ranks;
};

struct by_host {
    struct host *hosts;
    struct heat_list order;
    double total;
};

static void fill_host(void *context, size_t row, struct cell *cells)
{
    const struct by_host *table = context;
    const struct host *host = &table->hosts[table->order.items[row].item];
    const struct spread *ranks = &host->ranks;
    *cells++ = cell_count(host->work);
    *cells++ = cell_ratio((double)host->work * (double)table->order.count, table->total);
    *cells++ = cell_size(ranks->count);
    *cells++ = cell_if(ranks->count, cell_count(ranks->least));
    *cells++ = cell_if(ranks->count, cell_count(mean_of(ranks->sum, ranks->count)));
    *cells++ = cell_if(ranks->count, cell_count(ranks->most));
    *cells++ = cell_if(ranks->count, cell_number(ranks->busiest));
    *cells = cell_text(host->name);
}

static int host_order(const void *first, const void *second)
{
    const struct identity *a = first, *b = second;
    int order = strcmp(a->host, b->host);
    return order ? order : ORDER(a->rank, b->rank);
}

static int row_order(const void *a, const void *b)
{
    return host_order(&((const struct row *)a)->identity, &((const struct row *)b)->identity);
}

/* Returns how many there are. */
static size_t list_hosts(struct host *hosts, const struct profile *profile)
{
    struct row *rows = xcalloc(profile->row_count, sizeof *rows);
    size_t row_count = 0, count = 0;
    for (size_t i = 0; i < profile->row_count; i++)
        if (profile->rows[i].id)
            rows[row_count++] = profile->rows[i];
    qsort(rows, row_count, sizeof *rows, row_order);

    int64_t work = 0;
    for (const struct row *row = rows; row < rows + row_count; row++) {
        if (!count || strcmp(hosts[count - 1].name, row->identity.host) != 0)
            hosts[count++].name = row->identity.host;
        struct host *host = &hosts[count - 1];
        host->work = count_add(host->work, row->work);
        work = count_add(work, row->work);
        if (row + 1 < rows + row_count && row_order(row, row + 1) == 0)
            continue;
        if (row->identity.rank >= 0)
            spread_add(&host->ranks, row->identity.rank, work);
        work = 0;
    }
    free(rows);
    return count;
}

static void add_hosts(struct sheet *sheet, const struct profile *profile)
{
    static const struct column columns[] = {
        {"work", "work"},
        {"over_mean", "/ mean"},
        {"ranks", "ranks"},
        {"least", "least"},
        {"mean", "mean"},
        {"most", "most"},
        {"busiest_rank", "busiest"},
        {"host", "host"},
        {0},
    };
    struct by_host table = {.hosts =
                                SCRATCH_ARRAY(&sheet->memory, struct host, profile->row_count)};
    size_t count = list_hosts(table.hosts, profile);
    table.order = heat_start(count, &sheet->memory);
    for (size_t i = 0; i < count; i++) {
        table.order.items[i].heat = table.hosts[i].work;
        table.total += (double)table.hosts[i].work;
    }
    heat_sort(&table.order);
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "hosts",
                               .title = "Hosts, by work, and the work of their ranks",
                               .columns = columns,
                               .row_count = count,
                               .notable_count = count,
                               .fill = fill_host,
                               .context = SHEET_KEEP(sheet, table),
                           });
}

struct by_function {
    struct model *model;
    size_t rank_count;
    struct spread *spreads; /* Over the ranks that ran the function. */
    int64_t *on_busiest;
    struct heat_list order;
};

static void fill_function(void *context, size_t row, struct cell *cells)
{
    const struct by_function *table = context;
    struct hot hot = table->order.items[row];
    const struct spread *spread = &table->spreads[hot.item];
    *cells++ = cell_count(hot.heat);
    *cells++ = cell_count(table->on_busiest[hot.item]);
    *cells++ = cell_count(spread->count < table->rank_count ? 0 : spread->least);
    *cells++ = cell_count(mean_of(spread->sum, table->rank_count));
    *cells++ = cell_count(spread->most);
    *cells++ = cell_if(spread->count, cell_number(spread->busiest));
    cells = fill_place(cells, table->model, table->model->functions[hot.item].place);
    *cells = cell_function(table->model, (uint32_t)hot.item);
}

/* With no busiest rank, the table is empty. */
static void add_functions(struct sheet *sheet, struct subject *subject, const struct rank *busiest)
{
    static const struct column columns[] = {
        {"excess", "excess"}, {"on_busiest", NULL},     {"least", "least"},
        {"mean", "mean"},     {"most", "most"},         {"most_rank", "on rank"},
        PLACE_COLUMNS,        {"function", "function"}, {0},
    };
    size_t count = busiest ? subject->model.function_count : 0;
    struct by_function table = {
        &subject->model,
        subject->ranks.numbered,
        SCRATCH_ARRAY(&sheet->memory, struct spread, count),
        SCRATCH_ARRAY(&sheet->memory, int64_t, count),
        heat_start(count, &sheet->memory),
    };
    for (size_t r = 0; busiest && r < table.rank_count; r++) {
        const struct rank *rank = &subject->ranks.items[r];
        for (size_t i = 0; i < rank->portion_count; i++) {
            struct portion portion = rank->portions[i];
            spread_add(&table.spreads[portion.function], rank->number, portion.work);
            if (rank == busiest)
                table.on_busiest[portion.function] = portion.work;
        }
    }
    for (size_t i = 0; i < count; i++)
        table.order.items[i].heat = (int64_t)((__int128)table.on_busiest[i] -
                                              mean_of(table.spreads[i].sum, table.rank_count));
    heat_sort(&table.order);

    uint32_t culprit = table.order.warm ? (uint32_t)table.order.items->item : NONE;
    sheet_add_fact(sheet, "busiest_function", "Mostly because of",
                   cell_function(table.model, culprit));
    sheet_add_table(sheet,
                    (struct sheet_table){
                        .key = "functions",
                        .title = "Functions, by how far the busiest rank's work exceeds the mean",
                        .columns = columns,
                        .row_count = count,
                        .notable_count = table.order.warm,
                        .fill = fill_function,
                        .context = SHEET_KEEP(sheet, table),
                    });
}

void view_ranks(struct sheet *sheet, struct subject *subject)
{
    const struct ranks *ranks = &subject->ranks;
    const struct rank *busiest = add_ranks(sheet, ranks);
    add_hosts(sheet, &subject->load.profile);
    add_functions(sheet, subject, ranks->has_portions ? busiest : NULL);

    if (!busiest)
        words_add(&sheet->notes, "no run has an MPI rank, so only hosts are compared");
    else if (!ranks->has_portions)
        words_add(&sheet->notes, "a .dpi keeps only each rank's total; for the functions behind an "
                                 "imbalance, report on the spool");
    else if (ranks->numbered < ranks->count)
        words_add(&sheet->notes, "the runs that have no MPI rank count only towards their hosts");
}
