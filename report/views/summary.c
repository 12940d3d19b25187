/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The view `summary`: what ran, how it ended, and how much of the program it reached. */
#include "base/number.h"
#include "cli/memory.h"
#include "report/model/runs.h"
#include "report/views/heat.h"
#include "report/views/views.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PER_MILLE = 1000 };

static int text_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The different texts of a list, the commonest first. */
struct tallied {
    const char **texts;
    struct heat_list order;
};

static struct tallied tally_texts(const char **texts, size_t count, struct scratch *scratch)
{
    qsort(texts, count, sizeof *texts, text_order);
    struct tallied tallied = {texts, heat_start(count, scratch)};
    for (size_t i = 0, first = 0; i < count; i++) {
        if (strcmp(texts[i], texts[first]) != 0)
            first = i;
        tallied.order.items[first].heat++;
    }
    heat_sort(&tallied.order);
    return tallied;
}

static void fill_tallied(void *context, size_t row, struct cell *cells)
{
    const struct tallied *tallied = context;
    cells[0] = cell_count(tallied->order.items[row].heat);
    cells[1] = cell_text(tallied->texts[tallied->order.items[row].item]);
}

static void add_tallied(struct sheet *sheet, struct tallied tallied, struct sheet_table table)
{
    table.row_count = table.notable_count = tallied.order.warm;
    table.fill = fill_tallied;
    table.context = SHEET_KEEP(sheet, tallied);
    sheet_add_table(sheet, table);
}

static const char *keep_ending(struct sheet *sheet, const struct row *row)
{
    char *ending = runs_ending(row);
    const char *kept = scratch_text(&sheet->memory, ending);
    free(ending);
    return kept;
}

static const char *host_of(struct sheet *sheet, const struct row *row)
{
    (void)sheet;
    return row->identity.host;
}

/* Of the files that stand for processes. */
static struct tallied tally_rows(struct sheet *sheet, const struct profile *profile,
                                 const char *(*describe)(struct sheet *, const struct row *))
{
    const char **texts = SCRATCH_ARRAY(&sheet->memory, const char *, profile->row_count);
    bool has_programs = runs_have_programs(profile->rows, profile->row_count);
    size_t count = 0;
    for (const struct row *row = profile->rows; row < profile->rows + profile->row_count; row++)
        if (row->id && !(has_programs && runs_is_library(row)))
            texts[count++] = describe(sheet, row);
    return tally_texts(texts, count, &sheet->memory);
}

static struct cell cell_time(struct sheet *sheet, int64_t nanoseconds)
{
    time_t seconds = nanoseconds / NS_PER_SECOND;
    struct tm parts;
    char text[sizeof "1970-01-01T00:00:00Z"];
    if (seconds <= 0 || !gmtime_r(&seconds, &parts) ||
        !strftime(text, sizeof text, "%FT%TZ", &parts))
        return cell_text(NULL);
    return cell_text(scratch_text(&sheet->memory, text));
}

static void add_run_facts(struct sheet *sheet, const struct subject *subject, size_t hosts)
{
    const struct profile *profile = &subject->load.profile;
    int64_t first = 0, last = 0;
    for (size_t i = 0; i < profile->row_count; i++) {
        const struct identity *identity = &profile->rows[i].identity;
        if (identity->started && (!first || identity->started < first))
            first = identity->started;
        last = identity->written > last ? identity->written : last;
    }
    const size_t *files = subject->load.stats.files;
    size_t ranks = subject->ranks.numbered;
    sheet_add_fact(sheet, "files", "Files read", cell_size(files[FATE_MERGED]));
    sheet_add_fact(sheet, "files_skipped", files[FATE_SKIPPED] ? "Files skipped" : NULL,
                   cell_size(files[FATE_SKIPPED]));
    sheet_add_fact(sheet, "runs", "Runs",
                   cell_count(runs_count(profile->rows, profile->row_count)));
    sheet_add_fact(sheet, "hosts", "Hosts", cell_if(hosts, cell_size(hosts)));
    sheet_add_fact(sheet, "ranks", ranks ? "MPI ranks" : NULL, cell_if(hosts, cell_size(ranks)));
    sheet_add_fact(sheet, "started", "First start", cell_time(sheet, first));
    sheet_add_fact(sheet, "written", "Last written", cell_time(sheet, last));
}

static void add_reach(struct sheet *sheet, const char *key, const char *heading, size_t reached,
                      size_t total)
{
    struct cell share = cell_share((double)reached, (double)total);
    sheet_add_fact(sheet, key, NULL, cell_size(total));
    sheet_add_fact(sheet, sheet_format(sheet, "%s_reached", key), NULL, cell_size(reached));
    sheet_add_fact(sheet, sheet_format(sheet, "%s_reached_share", key), NULL, share);
    if (total)
        sheet_add_fact(sheet, NULL, heading,
                       cell_text(sheet_format(sheet, "%zu of %zu (%.1f%%)", reached, total,
                                              100 * share.real)));
}

struct working_set {
    struct heat_list functions, blocks;
};

/* In thousandths. With -flto, GCC takes the blocks of the third to be hot. */
static const int WORKING_SETS[] = {500, 900, 990, 999};

/* How many of the hottest hold that share of all their heat. */
static size_t size_of_set(const struct heat_list *list, int per_mille)
{
    __int128 total = 0, sum = 0;
    for (size_t i = 0; i < list->warm; i++)
        total += list->items[i].heat;
    size_t count = 0;
    while (sum * PER_MILLE < total * per_mille)
        sum += list->items[count++].heat;
    return count;
}

static void fill_working_set(void *context, size_t row, struct cell *cells)
{
    const struct working_set *set = context;
    size_t blocks = size_of_set(&set->blocks, WORKING_SETS[row]);
    cells[0] = cell_share(WORKING_SETS[row], PER_MILLE);
    cells[1] = cell_size(size_of_set(&set->functions, WORKING_SETS[row]));
    if (blocks) {
        cells[2] = cell_size(blocks);
        cells[3] = cell_count(set->blocks.items[blocks - 1].heat);
    }
}

static void add_code(struct sheet *sheet, struct model *model)
{
    static const struct column columns[] = {
        {"share", "share"},
        {"functions", "functions"},
        {"blocks", "blocks"},
        {"least_count", "least block count"},
        {0},
    };
    struct found_block *blocks;
    struct working_set set = {heat_of_functions(model, &sheet->memory),
                              heat_of_blocks(model, &blocks, &sheet->memory)};
    sheet_add_fact(sheet, "objects", "Objects", cell_size(model->object_count));
    add_reach(sheet, "functions", "Functions reached", model->reached, model->function_count);
    add_reach(sheet, "blocks", "Blocks reached", set.blocks.warm, set.blocks.count);
    sheet_add_fact(sheet, "executions", "Block executions",
                   cell_if(!model->unnamed, cell_count(model->heat)));
    sheet_add_fact(sheet, "work", model->unnamed ? "Counter sum" : NULL, cell_count(model->work));
    sheet_add_fact(
        sheet, "hottest_function", "Hottest function",
        cell_function(model, set.functions.warm ? (uint32_t)set.functions.items->item : NONE));

    size_t rows = set.functions.warm ? sizeof WORKING_SETS / sizeof *WORKING_SETS : 0;
    sheet_add_table(sheet,
                    (struct sheet_table){
                        .key = "working_set",
                        .title = "Hot working set: the fewest that hold a share of all counts",
                        .columns = columns,
                        .row_count = rows,
                        .notable_count = rows,
                        .fill = fill_working_set,
                        .context = SHEET_KEEP(sheet, set),
                    });
}

struct processes {
    struct sheet *sheet;
    const struct row *rows;
    struct heat_list order;
};

static struct cell cell_word(const char *text)
{
    return cell_text(*text ? text : NULL);
}

static void fill_process(void *context, size_t position, struct cell *cells)
{
    const struct processes *processes = context;
    const struct row *row = &processes->rows[processes->order.items[position].item];
    const struct identity *identity = &row->identity;
    *cells++ = cell_count(row->work);
    *cells++ = cell_count(row->runs);
    *cells++ = cell_if(identity->rank >= 0, cell_number(identity->rank));
    *cells++ = cell_if(row->id, cell_number(identity->pid));
    *cells++ = cell_word(identity->host);
    *cells++ = cell_word(identity->job);
    *cells++ = cell_word(identity->step);
    *cells++ = cell_word(identity->label);
    *cells++ = cell_text(keep_ending(processes->sheet, row));
    *cells++ = cell_time(processes->sheet, identity->started);
    *cells++ = cell_time(processes->sheet, identity->written);
    *cells = cell_word(identity->module);
}

static void add_processes(struct sheet *sheet, const struct profile *profile)
{
    static const struct column columns[] = {
        {"work", "work"},
        {"runs", "runs"},
        {"rank", "rank"},
        {"pid", "pid"},
        {"host", "host"},
        {"job", "job"},
        {"step", NULL},
        {"label", "label"},
        {"ending", "ending"},
        {"started", NULL},
        {"written", NULL},
        {"module", "module"},
        {0},
    };
    struct processes processes = {sheet, profile->rows,
                                  heat_start(profile->row_count, &sheet->memory)};
    for (size_t i = 0; i < profile->row_count; i++)
        processes.order.items[i].heat = profile->rows[i].work;
    heat_sort(&processes.order);
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "processes",
                               .columns = columns,
                               .row_count = profile->row_count,
                               .notable_count = profile->row_count,
                               .fill = fill_process,
                               .context = SHEET_KEEP(sheet, processes),
                           });
}

void view_summary(struct sheet *sheet, struct subject *subject)
{
    static const struct column endings[] = {{"processes", "processes"}, {"ending", "ending"}, {0}};
    static const struct column hosts[] = {{"processes", "processes"}, {"host", "host"}, {0}};
    const struct profile *profile = &subject->load.profile;
    struct tallied by_host = tally_rows(sheet, profile, host_of);

    sheet->facts_lead = true;
    add_run_facts(sheet, subject, by_host.order.warm);
    add_code(sheet, &subject->model);
    add_tallied(sheet, tally_rows(sheet, profile, keep_ending),
                (struct sheet_table){
                    .key = "endings",
                    .title = "How the last process of each file ended",
                    .columns = endings,
                });
    add_tallied(sheet, by_host,
                (struct sheet_table){
                    .key = "hosts",
                    .title = "Hosts",
                    .columns = hosts,
                });
    add_processes(sheet, profile);
    add_warnings(sheet, subject);
    if (!by_host.order.warm)
        words_add(&sheet->notes, "a .gcda records no hosts, ranks or endings; for those, run with "
                                 "ARCTALLY_DIR and report on that");
}
