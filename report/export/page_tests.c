/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/page_tests.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "report/formats/print.h"
#include "report/tests/reach.h"

#include <stdlib.h>

struct page_tests {
    struct reach reach;
    struct numbers tests; /* Their labels. */
    struct numbers items; /* Room for those of one test. */
    uint32_t source;
};

static struct numbers items_of_test(void *context, size_t test)
{
    struct page_tests *page = context;
    reach_items_of(&page->reach, page->tests.items[test], &page->items);
    return page->items;
}

static struct numbers source_of_item(void *context, size_t item)
{
    struct page_tests *page = context;
    page->source = page->reach.items[item].source;
    return (struct numbers){&page->source, 1};
}

/* Returns the number of each item's set. */
static uint32_t *put_sets(FILE *out, struct page_tests *page)
{
    size_t count = page->reach.item_count;
    struct lists tests = lists_invert(items_of_test, page, page->tests.count, count);
    uint32_t *sets = xcalloc(count, sizeof *sets);
    struct index known = {0};
    fputs(",\"sets\":[", out);
    for (size_t item = 0; item < count; item++) {
        struct numbers set = list_at(&tests, item);
        uint64_t hash =
            checksum((struct span){(const void *)set.items, set.count * sizeof *set.items});
        struct index_search at = index_search(&known, hash);
        if (!index_next(&at)) {
            fputs(known.count ? ",[" : "[", out);
            for (size_t i = 0; i < set.count; i++)
                print_number(out, i ? "," : "", set.items[i] - (i ? set.items[i - 1] : 0));
            fputc(']', out);
            index_add(&known, hash, at.item = known.count);
        }
        sets[item] = (uint32_t)at.item;
    }
    fputc(']', out);
    index_free(&known);
    lists_free(&tests);
    return sets;
}

static void put_files(FILE *out, struct page_tests *page, const uint32_t *sets)
{
    const struct reach *reach = &page->reach;
    struct lists by_source =
        lists_invert(source_of_item, page, reach->item_count, reach->source_count);
    fputs(",\"files\":[", out);
    for (size_t source = 0; source < reach->source_count; source++) {
        fputs(source ? ",{\"name\":" : "{\"name\":", out);
        value_print_in_page(out, value_of_text(reach->sources[source].name));
        fputs(",\"items\":[", out);
        struct numbers items = list_at(&by_source, source);
        for (size_t i = 0; i < items.count; i++) {
            print_number(out, i ? "," : "", reach->items[items.items[i]].line);
            print_number(out, ",", reach->items[items.items[i]].measure);
            print_number(out, ",", sets[items.items[i]]);
        }
        fputs("]}", out);
    }
    fputc(']', out);
    lists_free(&by_source);
}

static bool put_tests(struct page_data *data, struct page_tests *page, size_t room)
{
    json_t *names = json_array();
    for (uint32_t label = 0; label < page->reach.map->label_count; label++) {
        if (!reach_is_test(&page->reach, label))
            continue;
        numbers_add(&page->tests, label);
        json_array_append_new(names, value_of_text(page->reach.map->labels[label].name));
    }
    page->items.items = xcalloc(page->reach.item_count, sizeof(uint32_t));
    FILE *out = page_data_open(data);
    fputs("{\"names\":", out);
    value_print_in_page(out, names);
    uint32_t *sets = put_sets(out, page);
    put_files(out, page, sets);
    fputc('}', out);
    free(sets);
    free(page->items.items);
    free(page->tests.items);
    return page_data_close(data, "tests", room == SIZE_MAX ? room : data->size + room);
}

void page_put_tests(struct page_data *data, const struct coverage_options *options,
                    const struct subject *subject, size_t room, struct words *notes)
{
    if (!load_has_labels(&subject->load))
        return;
    struct page_tests page = {0};
    if (reach_read(&page.reach, options, &subject->scope->policy, subject->load.operands) ==
            REACH_READ &&
        !put_tests(data, &page, room))
        words_add(notes,
                  "the tests of each line did not fit in the page; --sources=all lifts that limit");
    reach_free(&page.reach);
}
