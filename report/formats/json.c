/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Coverage as JSON. docs/coverage.md lists the members. */
#include "cli/json.h"
#include "report/formats/formats.h"
#include "report/model/demangle.h"

#include <stdlib.h>

enum { SCHEMA_VERSION = 1 };

static void put_scores(struct json *json, const char *key, const struct scores *scores)
{
    json_open_object(json, key);
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        json_open_object(json, MEASURE_NAMES[measure]);
        json_put_number(json, "covered", (int64_t)scores->of[measure].covered);
        json_put_number(json, "total", (int64_t)scores->of[measure].total);
        json_close(json);
    }
    json_close(json);
}

static void put_branches(struct json *json, const struct file_counts *at)
{
    json_open_array(json, "branches");
    for (size_t i = 0; i < at->branch_count; i++) {
        if (i == 0 || !is_same_decision(&at->branches[i - 1], &at->branches[i]))
            json_open_array(json, NULL);
        json_put_number(json, NULL, at->branches[i].count);
        if (i + 1 == at->branch_count || !is_same_decision(&at->branches[i], &at->branches[i + 1]))
            json_close(json);
    }
    json_close(json);
}

static void put_unseen_terms(struct json *json, const char *key, uint32_t terms, uint64_t seen)
{
    json_open_array(json, key);
    for (uint32_t term = 0; term < terms; term++)
        if (!(seen >> term & 1))
            json_put_number(json, NULL, term);
    json_close(json);
}

static void put_conditions(struct json *json, const struct file_counts *at)
{
    json_open_array(json, "conditions");
    for (size_t i = 0; i < at->condition_count; i++) {
        const struct covered_condition *condition = &at->conditions[i];
        json_open_object(json, NULL);
        json_put_number(json, "terms", condition->terms);
        put_unseen_terms(json, "never_true", condition->terms, condition->seen_true);
        put_unseen_terms(json, "never_false", condition->terms, condition->seen_false);
        json_close(json);
    }
    json_close(json);
}

static void put_function(struct json *json, const struct covered_function *function)
{
    char *name = demangle(function->symbol);
    json_open_object(json, NULL);
    json_put_text(json, "function", name);
    json_put_text(json, "symbol", function->symbol);
    json_put_number(json, "line", function->line);
    json_put_number(json, "end_line", function->end_line);
    json_put_number(json, "calls", function->calls);
    json_close(json);
    free(name);
}

static void put_file(struct json *json, const struct covered_file *file)
{
    json_open_object(json, NULL);
    json_put_text(json, "file", file->name);
    json_put_text(json, "source",
                  file->is_missing   ? "missing"
                  : file->is_changed ? "changed"
                                     : "ok");
    put_scores(json, "totals", &file->scores);
    json_open_array(json, "functions");
    for (size_t i = 0; i < file->counts.function_count; i++)
        put_function(json, &file->counts.functions[i]);
    json_close(json);
    json_open_array(json, "lines");
    for (struct file_counts at = {0}; counts_next_line(&file->counts, &at);) {
        json_open_object(json, NULL);
        json_put_number(json, "line", at.lines->line);
        json_put_number(json, "count", at.lines->count);
        if (at.branch_count)
            put_branches(json, &at);
        if (at.condition_count)
            put_conditions(json, &at);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

static void put_words(struct json *json, const char *key, const struct words *words)
{
    json_open_array(json, key);
    for (size_t i = 0; i < words->count; i++)
        json_put_text(json, NULL, words->items[i]);
    json_close(json);
}

void coverage_write_json(FILE *out, const struct coverage *coverage)
{
    struct json json = {.out = out};
    json_open_object(&json, NULL);
    json_put_number(&json, "schema", SCHEMA_VERSION);
    json_put_text(&json, "view", "coverage");
    put_words(&json, "notes", &coverage->notes);
    json_put_text(&json, "root", coverage->root);
    put_scores(&json, "totals", &coverage->total);
    if (coverage->is_of_changes)
        put_words(&json, "unmeasured", &coverage->unmeasured);
    json_open_array(&json, "files");
    for (size_t i = 0; i < coverage->file_count; i++)
        put_file(&json, &coverage->files[i]);
    json_close_to(&json, 0);
}
