/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/html.h"

#include "report/export/assets.h"
#include "report/export/heat_map.h"
#include "report/export/page_tables.h"
#include "report/export/page_tests.h"
#include "report/output.h"

/* The most that the tests may take, compressed. A browser unpacks them into one string. */
enum { TESTS_ROOM = 40 * 1000 * 1000 };

static json_t *names_of_inputs(const struct operands *operands)
{
    json_t *names = json_array();
    for (size_t i = 0; i < operands->count; i++)
        json_array_append_new(names, value_of_text(operands->items[i].path));
    return names;
}

void html_write(FILE *out, struct subject *subject, const struct html_options *options)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<title>arctally report</title>\n"
            "<style>\n%s</style>\n%s",
            asset_style, asset_body);
    struct page_data data = {.out = out};
    page_put_tables(&data, subject, options->top);
    page_data_put(&data, "heat-map", heat_map_of(subject));

    struct coverage coverage;
    struct words notes = {0};
    coverage_read_again(&coverage, options->coverage, subject->scope, subject->load.operands);
    struct coverage_options rooted = *options->coverage;
    rooted.paths.root = coverage.root;
    page_put_sources(&data, &subject->model, &coverage, options->sources, &notes);
    page_put_tests(&data, &rooted, subject, options->sources == SOURCES_ALL ? SIZE_MAX : TESTS_ROOM,
                   &notes);
    coverage_free(&coverage);

    if (!*asset_d3)
        words_add(&notes, "the page has no charts, since this command was built without D3; "
                          "install node-d3 and build it again");
    say_notes(&notes);
    /* Whoever wants coverage has no need to hear of call sites, other than on the page. */
    for (size_t i = 0; i < subject->notes.count; i++) {
        words_add(&notes, subject->notes.items[i]);
        if (subject->notes.items[i] != subject->calls_note ||
            !model_is_for_coverage(&subject->model))
            diag_note("%s", subject->notes.items[i]);
    }
    page_data_put(&data, "page",
                  json_pack("{s:o,s:o,s:s}", "inputs", names_of_inputs(subject->load.operands),
                            "notes", value_of_words(&notes), "first_tab",
                            model_is_for_coverage(&subject->model) ? "coverage" : "summary"));
    fprintf(out, "<script>\n%s\n</script>\n<script>\n%s</script>\n</html>\n", asset_d3,
            asset_script);
    words_free(&notes);
}
