/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/filters.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

/* CMake compiles an expression to at most 32 KB, with some bytes for each alternative. Linux takes
 * 128 KB in one argument. */
enum { CTEST_ROOM = 32000, CTEST_NAME_COST = 14, GTEST_ROOM = 128000, GTEST_NAME_COST = 2 };

void filter_write_names(FILE *out, const struct filter *filter)
{
    for (size_t i = 0; i < filter->labels.count; i++) {
        for (const char *at = filter->reach->map->labels[filter->labels.items[i]].name; *at; at++)
            fputc(*at == '\n' ? '?' : *at, out); /* Which --label takes for any character. */
        fputc('\n', out);
    }
}

static bool *flags_of(const struct filter *filter)
{
    bool *is_listed = xcalloc(filter->reach->map->label_count, sizeof *is_listed);
    for (size_t i = 0; i < filter->labels.count; i++)
        is_listed[filter->labels.items[i]] = true;
    return is_listed;
}

struct syntax {
    size_t room, name_cost;
    char separator;
    const char *any_ending;
    void (*put)(FILE *out, char letter);
    /* How much of a label starts the runner's own name for the test, if not all. May be null. */
    size_t (*known_length)(const struct map_label *label);
};

/* Writes each listed name's first `length` bytes once, if there is a stream. Returns their cost. */
static size_t put_names(FILE *out, const struct label_map *map, const bool *is_listed,
                        size_t length, const struct syntax *syntax)
{
    size_t cost = 0;
    const char *last = NULL;
    size_t last_length = SIZE_MAX; /* Of the last name, if it was cut short. */
    for (size_t label = 0; label < map->label_count; label++) {
        const char *name = map->labels[label].name;
        if (!is_listed[label] || (last && strncmp(last, name, last_length) == 0))
            continue;
        size_t known = syntax->known_length ? syntax->known_length(&map->labels[label]) : SIZE_MAX;
        size_t most = known < length ? known : length, size = strnlen(name, most);
        cost += size + syntax->name_cost;
        if (out && last)
            fputc(syntax->separator, out);
        for (size_t i = 0; out && i < size; i++)
            syntax->put(out, name[i]);
        if (out && size == most)
            fputs(syntax->any_ending, out);
        last = name;
        last_length = size == most ? most : SIZE_MAX;
    }
    return cost;
}

static void put_fitting_names(FILE *out, const struct label_map *map, const bool *is_listed,
                              const struct syntax *syntax)
{
    size_t length = SIZE_MAX;
    if (put_names(NULL, map, is_listed, length, syntax) > syntax->room) {
        for (length = 0; put_names(NULL, map, is_listed, length + 1, syntax) <= syntax->room;)
            length++;
        diag_note("the filter would be too long, so it names tests by their first %zu characters, "
                  "and takes more; --format=names has the exact list",
                  length);
    }
    put_names(out, map, is_listed, length, syntax);
}

static void put_for_ctest(FILE *out, char letter)
{
    if (strchr("^$.[]()|?*+\\", letter))
        fputc('\\', out);
    fputc(letter == '\n' ? '.' : letter, out);
}

void filter_write_ctest(FILE *out, const struct filter *filter)
{
    static const struct syntax syntax = {CTEST_ROOM, CTEST_NAME_COST, '|',
                                         ".*",       put_for_ctest,   NULL};
    if (filter->takes_unknown || !filter->labels.count) {
        fputs(filter->takes_unknown ? ".\n" : "^$\n", out);
        return;
    }
    const struct label_map *map = filter->reach->map;
    bool *is_listed = xcalloc(map->label_count, sizeof *is_listed);
    for (size_t i = 0; i < filter->labels.count; i++) {
        uint32_t label = filter->labels.items[i];
        struct numbers outer = map->labels[label].outer;
        is_listed[label] = true;
        for (size_t n = 0; n < outer.count; n++)
            is_listed[outer.items[n]] = *map->labels[outer.items[n]].name;
    }
    fputs("^(", out);
    put_fitting_names(out, map, is_listed, &syntax);
    fputs(")$\n", out);
    free(is_listed);
}

/* GoogleTest has no way to quote these. */
static const char GTEST_SIGNS[] = ":-*?\n";

static void put_for_gtest(FILE *out, char letter)
{
    fputc(strchr(GTEST_SIGNS, letter) ? '?' : letter, out);
}

/* A process's own label may be from gtest_discover_tests, which names an instance of a test by its
 * value or type, as in "Few/Sizes.Fit/64" and "Lists.Grow<int>". GoogleTest itself numbers them. */
static size_t known_to_gtest(const struct map_label *label)
{
    const char *dot = strchr(label->name, '.'), *sign = dot ? strpbrk(dot, "/<") : NULL;
    if (label->outer.count || !sign)
        return SIZE_MAX;
    return (size_t)((*sign == '/' ? sign + 1 : dot) - label->name);
}

/* Names the tests that are not needed, as many as there is room for. */
static void put_exceptions(FILE *out, const struct reach *reach, const bool *is_listed)
{
    size_t cost = 0;
    fputc('*', out);
    for (size_t label = 0; label < reach->map->label_count; label++) {
        const char *name = reach->map->labels[label].name;
        if (is_listed[label] || !reach_is_test(reach, label) || strpbrk(name, GTEST_SIGNS) ||
            known_to_gtest(&reach->map->labels[label]) != SIZE_MAX ||
            cost + strlen(name) > GTEST_ROOM)
            continue;
        fprintf(out, "%c%s", cost ? ':' : '-', name);
        cost += strlen(name) + 1;
    }
}

void filter_write_gtest(FILE *out, const struct filter *filter)
{
    static const struct syntax syntax = {GTEST_ROOM, GTEST_NAME_COST, ':',
                                         "*",        put_for_gtest,   known_to_gtest};
    bool *is_listed = flags_of(filter);
    if (filter->takes_unknown)
        put_exceptions(out, filter->reach, is_listed);
    else if (filter->labels.count)
        put_fitting_names(out, filter->reach->map, is_listed, &syntax);
    else
        fputs("-*", out);
    fputc('\n', out);
    free(is_listed);
}
