/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Signs that a profile is a poor one to optimise with. docs/report.md lists them. */
#include "cli/memory.h"
#include "report/model/runs.h"
#include "report/views/views.h"

#include <inttypes.h>

enum {
    MOST_WARNINGS = 12,
    FEW_COUNTS = 1000 * 1000,
    LOW_REACH_PERCENT = 20,
    MANY_FUNCTIONS = 20, /* In a smaller program, neither reach nor a narrow peak means much. */
    NARROW_PERCENT = 90,
    MANY_PROCESSES = 4,
    PERCENT = 100,
};

struct warnings {
    struct sheet *sheet;
    const char *codes[MOST_WARNINGS], *messages[MOST_WARNINGS];
    size_t count;
};

static void add(struct warnings *warnings, const char *code, const char *message)
{
    warnings->codes[warnings->count] = code;
    warnings->messages[warnings->count++] = message;
}

#define WARN(warnings, code, ...) add(warnings, code, sheet_format((warnings)->sheet, __VA_ARGS__))

static double percent(double part, double whole)
{
    return PERCENT * part / whole;
}

static void check_heat(struct warnings *warnings, struct model *model)
{
    uint32_t hottest = 0;
    for (uint32_t i = 0; i < model->function_count; i++)
        if (model->functions[i].heat > model->functions[hottest].heat)
            hottest = i;
    double peak = percent((double)model->functions[hottest].heat, (double)model->heat);

    if (model->heat < FEW_COUNTS)
        WARN(warnings, "short",
             "The counts add up to only %" PRId64 ", so start-up code may pass for hot. Train "
             "for longer.",
             model->heat);
    if (model->heat == INT64_MAX)
        add(warnings, "saturated",
            "The counts are too large to add up. Scale them down with arctally-merge.");
    if (model->function_count >= MANY_FUNCTIONS && peak > NARROW_PERCENT)
        WARN(warnings, "narrow",
             "One function has %.1f%% of all counts. Check that real work does too: %s", peak,
             model_name(model, hottest));
}

static void check_reach(struct warnings *warnings, const struct model *model)
{
    double reach = percent((double)model->reached, (double)model->function_count);
    if (model->function_count >= MANY_FUNCTIONS && reach < LOW_REACH_PERCENT)
        WARN(warnings, "low-reach",
             "Only %.1f%% of the functions ran, and GCC optimises the rest for size. Train on "
             "more inputs, or build with -fprofile-partial-training.",
             reach);
    if (2 * model->idle_objects > model->object_count)
        WARN(warnings, "idle-objects",
             "In %zu of %zu objects nothing ran. Check that the training uses those parts.",
             model->idle_objects, model->object_count);
    if (!model->has_value_profiles)
        add(warnings, "no-values",
            "There are no value profiles, so GCC cannot specialise indirect calls or divisions. "
            "For PGO, compile with -fprofile-generate.");
}

static void check_processes(struct warnings *warnings, const struct profile *profile,
                            bool is_training)
{
    bool has_programs = runs_have_programs(profile->rows, profile->row_count);
    size_t count = 0, failed = 0, unfinished = 0;
    double total = 0, most = 0;
    for (const struct row *row = profile->rows; row < profile->rows + profile->row_count; row++) {
        if (!row->id || (has_programs && runs_is_library(row)))
            continue;
        count++;
        failed += runs_ended_badly(row);
        unfinished += runs_is_unfinished(row);
        total += (double)row->work;
        if (row->runs <= 1 && (double)row->work > most)
            most = (double)row->work;
    }
    if (failed)
        WARN(warnings, "failed",
             "%zu of %zu processes ended by a signal or with an error, perhaps before their real "
             "work. --table=processes lists them.",
             failed, count);
    if (unfinished)
        WARN(warnings, "unfinished",
             "%zu of %zu processes are still running or were killed. Their counts so far are "
             "included.",
             unfinished, count);
    if (is_training && count >= MANY_PROCESSES && total > 0 &&
        percent(most, total) > NARROW_PERCENT)
        WARN(warnings, "lopsided",
             "One of %zu processes did %.1f%% of the work, so the others hardly count. Balance "
             "the inputs, or weight them in arctally-merge.",
             count, percent(most, total));
}

static void check_inputs(struct warnings *warnings, const struct subject *subject)
{
    const struct ranks *ranks = &subject->ranks;
    size_t first_gap = 0;
    while (first_gap < ranks->numbered && ranks->items[first_gap].number == (int64_t)first_gap)
        first_gap++;
    const struct selection *selection = &subject->scope->policy.selection;
    if (first_gap < ranks->numbered && !selection->rank_count && !selection->hosts.count)
        WARN(warnings, "missing-ranks",
             "Rank %zu has no counts, though rank %" PRId64 " has. Check that every node's spool "
             "is among the inputs.",
             first_gap, ranks->items[ranks->numbered - 1].number);

    size_t skipped = subject->load.stats.files[FATE_SKIPPED];
    if (skipped)
        WARN(warnings, "skipped", "%zu file%s could not be used, so the profile is incomplete.",
             skipped, plural(skipped));
}

static void fill_warning(void *context, size_t row, struct cell *cells)
{
    const struct warnings *warnings = context;
    cells[0] = cell_text(warnings->codes[row]);
    cells[1] = cell_text(warnings->messages[row]);
}

void add_warnings(struct sheet *sheet, struct subject *subject)
{
    static const struct column columns[] = {{"code", NULL}, {"warning", "warning"}, {0}};
    struct warnings warnings = {.sheet = sheet};
    bool is_training = !model_is_for_coverage(&subject->model);
    if (subject->model.heat <= 0) {
        add(&warnings, "empty", "Every count is 0. Check that the instrumented program ran.");
    } else if (is_training) {
        check_heat(&warnings, &subject->model);
        check_reach(&warnings, &subject->model);
    }
    check_processes(&warnings, &subject->load.profile, is_training);
    check_inputs(&warnings, subject);

    sheet_add_fact(sheet, "warnings", "Warnings", cell_size(warnings.count));
    sheet_add_table(sheet,
                    (struct sheet_table){
                        .key = "warnings",
                        .title = is_training ? "Warnings about the training run" : "Warnings",
                        .columns = columns,
                        .row_count = warnings.count,
                        .notable_count = warnings.count,
                        .fill = fill_warning,
                        .context = SHEET_KEEP(sheet, warnings),
                        .is_prose = true,
                    });
}
