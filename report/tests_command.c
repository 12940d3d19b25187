/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests_command.h"

#include "cli/memory.h"
#include "report/output.h"
#include "report/tests/filters.h"
#include "report/tests/lookup.h"
#include "report/tests/minimal.h"
#include "report/tests/needed.h"
#include "report/tests/table.h"

#include <stdlib.h>

static bool asks_of_change(const struct options *options)
{
    return options->changes.since || options->changes.patch;
}

/* False after a message. */
static bool choose(const struct options *options, struct choice *choice, struct words *notes)
{
    const struct reach *reach = choice->reach;
    if (asks_of_change(options))
        return choose_needed(choice, &options->changes, &options->coverage.paths, notes);
    if (options->line && !lookup_line(reach, options->line, choice->is_chosen, notes))
        return false;
    if (options->function && !lookup_function(reach, options->function, choice->is_chosen))
        return false;
    if (choice->is_chosen[0] && !*reach->map->labels->name)
        words_add(notes, "this code also ran outside any label");
    for (size_t i = 0; !options->line && !options->function && i < reach->map->label_count; i++)
        choice->is_chosen[i] = true;
    return true;
}

static void write_filter(FILE *out, enum format format, const struct choice *choice,
                         struct numbers labels)
{
    struct filter filter = {choice->reach, labels, choice->is_widened};
    if (format == FORMAT_NAMES)
        filter_write_names(out, &filter);
    else if (format == FORMAT_CTEST)
        filter_write_ctest(out, &filter);
    else
        filter_write_gtest(out, &filter);
    fflush(stdout);
    for (const struct reason *at = choice->reasons; at < choice->reasons + choice->reason_count;
         at++)
        if (!at->is_pinned || !at->line)
            diag_note("%s%s%.0u: %zu of %zu tests: %s", at->file, at->line ? ":" : "", at->line,
                      at->tests, choice->reach->test_count, at->why);
}

static void fill_sheet(struct sheet *sheet, const struct options *options, struct reach *reach,
                       struct choice *choice, struct numbers labels)
{
    sheet_add_fact(sheet, "recorded", "Tests recorded", cell_size(reach->test_count));
    if (asks_of_change(options) || options->minimal || options->line || options->function) {
        sheet_add_fact(sheet, "chosen", "Tests chosen", cell_size(labels.count));
        sheet_add_fact(
            sheet, "skipped", "Share skipped",
            cell_share((double)(reach->test_count - labels.count), (double)reach->test_count));
    }
    sheet_add_tests(sheet, reach, labels, options->minimal);
    if (asks_of_change(options))
        sheet_add_reasons(sheet, choice);
}

static int answer(const struct options *options, struct reach *reach, struct choice *choice,
                  struct sheet *sheet)
{
    if (!choose(options, choice, &sheet->notes))
        return STATUS_FAILED;
    struct numbers labels = options->minimal ? choose_minimal(reach) : (struct numbers){0};
    for (uint32_t i = 0; !options->minimal && i < reach->map->label_count; i++)
        if (choice->is_chosen[i] && reach_is_test(reach, i))
            numbers_add(&labels, i);

    int status = STATUS_FAILED;
    struct output output;
    if (options->style.format <= FORMAT_JSON) {
        fill_sheet(sheet, options, reach, choice, labels);
        status = output_sheet(options->output, options->style, sheet);
    } else if (output_open(&output, options->output)) {
        write_filter(output.out, options->style.format, choice, labels);
        say_notes(&sheet->notes);
        status = output_close(&output) ? STATUS_DONE : STATUS_FAILED;
    }
    free(labels.items);
    return status;
}

int report_tests(const struct options *options, const struct operands *operands)
{
    struct reach reach;
    enum reach_result result =
        reach_read(&reach, &options->coverage, &options->scope.policy, operands);
    reach_explain(&reach, result);
    int status = STATUS_FAILED;
    if (result == REACH_READ) {
        struct choice choice = choice_start(&reach);
        struct sheet sheet = sheet_start(VIEW_NAMES[VIEW_TESTS]);
        status = answer(options, &reach, &choice, &sheet);
        sheet_free(&sheet);
        choice_free(&choice);
    }
    reach_free(&reach);
    return status;
}
