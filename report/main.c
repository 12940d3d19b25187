/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally-report: shows where the counts of a profile are.
 *
 * model/ reads inputs into functions, blocks, calls and ranks. views/ arranges those as sheets of
 * facts and tables, which sheet/ prints. export/ and page/ make the files for other programs.
 * coverage/ reads the same inputs line by line, changes/ narrows that to a patch, and formats/
 * prints it. stale/ compares a committed profile with a build. tests/ tells coverage apart by
 * label. */
#include "report/coverage_command.h"
#include "report/export/callgrind.h"
#include "report/options.h"
#include "report/output.h"
#include "report/sheet/values.h"
#include "report/stale/view.h"
#include "report/tests_command.h"
#include "report/views/views.h"
#include "report/watch/watch.h"

/* Far below any difference that counts make, and above what rounding does. */
#define SHARE_TOLERANCE 1e-12

static const struct {
    unsigned needs;
    void (*fill)(struct sheet *sheet, struct subject *subject);
} VIEWS_OF_ONE[VIEWS] = {
    [VIEW_SUMMARY] = {0, view_summary},
    [VIEW_FUNCTIONS] = {0, view_functions},
    [VIEW_BLOCKS] = {0, view_blocks},
    [VIEW_CALLS] = {WITH_CALLS, view_calls},
    [VIEW_RANKS] = {WITH_PORTIONS, view_ranks},
    [VIEW_CALLGRIND] = {WITH_CALLS, NULL},
    [VIEW_HTML] = {WITH_CALLS | WITH_PORTIONS, NULL},
};

static void take_notes(struct sheet *sheet, const struct subject *subject)
{
    for (size_t i = 0; i < subject->notes.count; i++)
        words_add(&sheet->notes, subject->notes.items[i]);
}

static int show_table(const struct options *options, struct subject *subject)
{
    if (options->view == VIEW_RANKS && !subject->ranks.count) {
        diag_error(
            "%s: a .gcda records no ranks or hosts; run with ARCTALLY_DIR and report on that",
            options->inputs[0]);
        return STATUS_FAILED;
    }
    struct sheet sheet = sheet_start(VIEW_NAMES[options->view]);
    take_notes(&sheet, subject);
    VIEWS_OF_ONE[options->view].fill(&sheet, subject);
    int status = output_sheet(options->output, options->style, &sheet);
    sheet_free(&sheet);
    return status;
}

static int export_file(const struct options *options, struct subject *subject)
{
    struct output output;
    if (!output_open(&output, options->output))
        return STATUS_FAILED;
    if (options->view == VIEW_HTML) {
        html_write(
            output.out, subject,
            &(struct html_options){options->sources, options->style.top, &options->coverage});
    } else {
        callgrind_write(output.out, &subject->model);
        say_notes(&subject->notes);
    }
    return output_close(&output) ? STATUS_DONE : STATUS_FAILED;
}

static int report_on_one(const struct options *options, const struct operands *operands)
{
    struct subject subject =
        subject_start(&options->scope, operands, VIEWS_OF_ONE[options->view].needs);
    subject_read(&subject);
    int status = STATUS_FAILED;
    if (subject_report(&subject))
        status = VIEWS_OF_ONE[options->view].fill ? show_table(options, &subject)
                                                  : export_file(options, &subject);
    subject_free(&subject);
    return status;
}

static int show_diff(const struct options *options, struct subject *a, struct subject *b)
{
    struct sheet sheet = sheet_start(VIEW_NAMES[VIEW_DIFF]);
    take_notes(&sheet, a);
    take_notes(&sheet, b);
    double overlap = view_diff(&sheet, a, b);
    int status = output_sheet(options->output, options->style, &sheet);
    sheet_free(&sheet);
    if (status != STATUS_DONE || overlap + SHARE_TOLERANCE >= options->least_overlap)
        return status;
    diag_error("the overlap of %s and %s is %.6g%%, less than --min-overlap=%s", options->inputs[0],
               options->inputs[1], 100 * overlap, options->min_overlap);
    return STATUS_FAILED;
}

static int report_on_two(const struct options *options, const struct operands *operands)
{
    struct subject subjects[2];
    bool are_usable = true;
    for (int i = 0; i < 2; i++) {
        subjects[i] = subject_start(&options->scope, &operands[i], 0);
        subject_read(&subjects[i]);
        are_usable &= subject_report(&subjects[i]);
    }
    int status = are_usable ? show_diff(options, &subjects[0], &subjects[1]) : STATUS_FAILED;
    subject_free(&subjects[0]);
    subject_free(&subjects[1]);
    return status;
}

static int report_staleness(const struct options *options, const struct operands *build)
{
    struct fits fits;
    int status = STATUS_FAILED;
    if (fits_read(&fits, options->inputs[0], build)) {
        struct sheet sheet = sheet_start(VIEW_NAMES[VIEW_STALE]);
        double kept = view_stale(&sheet, &fits);
        status = output_sheet(options->output, options->style, &sheet);
        sheet_free(&sheet);
        if (status == STATUS_DONE && kept + SHARE_TOLERANCE < options->least_kept) {
            diag_error("%s: %.6g%% of its counts were kept, less than --fail-under=%s; train again",
                       options->inputs[0], 100 * kept, options->fail_under);
            status = STATUS_FAILED;
        }
    }
    fits_free(&fits);
    return status;
}

static int report(const struct options *options)
{
    bool is_diff = options->view == VIEW_DIFF, is_stale = options->view == VIEW_STALE;
    struct operands operands[2] = {0};
    bool is_ready = output_is_allowed(options->output) && output_is_allowed(options->trace);
    for (size_t i = 0; is_ready && i < options->input_count; i++)
        is_ready = operands_add(&operands[is_diff || is_stale ? i > 0 : 0], options->inputs[i], 1);

    int status = !is_ready                        ? STATUS_FAILED
                 : is_diff                        ? report_on_two(options, operands)
                 : is_stale                       ? report_staleness(options, &operands[1])
                 : options->view == VIEW_COVERAGE ? report_coverage(options, operands)
                 : options->view == VIEW_TESTS    ? report_tests(options, operands)
                 : options->view == VIEW_WATCH    ? watch(options, operands)
                                                  : report_on_one(options, operands);
    operands_free(&operands[0]);
    operands_free(&operands[1]);
    return status;
}

int main(int argc, char **argv)
{
    struct options options = {0};
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    values_start();
    int status = options_parse(&options, argc, argv);
    if (status == GO_ON)
        status = report(&options);
    options_free(&options);
    return diag_finish(status);
}
