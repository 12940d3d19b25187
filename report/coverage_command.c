/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage_command.h"

#include "report/changes/changed_lines.h"
#include "report/coverage/name_list.h"
#include "report/formats/formats.h"
#include "report/output.h"

static void write_report(FILE *out, const struct options *options, const struct coverage *coverage)
{
    switch (options->style.format) {
    case FORMAT_TEXT:
        coverage_write_text(out, coverage, options->style.top);
        break;
    case FORMAT_CSV:
        coverage_write_csv(out, coverage, options->style.top);
        break;
    case FORMAT_MARKDOWN:
        coverage_write_markdown(out, coverage, options->style.top);
        break;
    case FORMAT_JSON:
        coverage_write_json(out, coverage);
        break;
    case FORMAT_LCOV:
        coverage_write_lcov(out, coverage);
        break;
    case FORMAT_COBERTURA:
        coverage_write_cobertura(out, coverage);
        break;
    default:
        coverage_write_sonarqube(out, coverage);
    }
}

/* Text and Markdown list them in the report itself. */
static void note_unmeasured(const struct options *options, struct coverage *coverage)
{
    if (options->style.format == FORMAT_TEXT || options->style.format == FORMAT_MARKDOWN)
        return;
    struct words names = {0};
    for (size_t i = 0; i < coverage->unmeasured.count; i++)
        words_add(&names, coverage->unmeasured.items[i]);
    note_names(&coverage->notes, &names, "changed, but in no object");
}

static bool read_coverage(struct coverage *coverage, const struct options *options,
                          const struct operands *operands)
{
    if (!coverage_read(coverage, &options->coverage, &options->scope, operands))
        return false;
    if (!coverage->file_count) {
        say_notes(&coverage->notes);
        diag_error("no source is left to report on; compile with --coverage, and check --root, "
                   "--include and --exclude");
        return false;
    }
    if (!coverage->total.of[MEASURE_LINES].covered)
        words_add(&coverage->notes,
                  "no line has run; run the tests, and if they count into a spool "
                  "or another folder, name that as an input too");
    return (!options->changes.since && !options->changes.patch) ||
           coverage_narrow(coverage, &options->changes, operands);
}

int report_coverage(const struct options *options, const struct operands *operands)
{
    struct coverage coverage;
    struct output output;
    bool is_done =
        read_coverage(&coverage, options, operands) && output_open(&output, options->output);
    if (is_done) {
        note_unmeasured(options, &coverage);
        write_report(output.out, options, &coverage);
        fflush(stdout);
        say_notes(&coverage.notes);
        is_done = output_close(&output) && gate_passes(&options->gate, &coverage);
    }
    coverage_free(&coverage);
    return is_done ? STATUS_DONE : STATUS_FAILED;
}
