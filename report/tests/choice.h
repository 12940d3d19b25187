/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A growing set of tests, with the reason for each addition.
 *
 * Add the tests of one reason, and then give the reason:
 *
 *     choice_add_function(&choice, function);
 *     choice_explain(&choice, file, line, "they ran this function");
 */
#ifndef ARCTALLY_REPORT_TESTS_CHOICE_H
#define ARCTALLY_REPORT_TESTS_CHOICE_H

#include "report/tests/reach.h"

struct reason {
    char *file;
    uint32_t line; /* Or 0. */
    size_t tests;
    bool is_pinned; /* To counted code that only tests ran. */
    char *why;
};

struct choice {
    const struct reach *reach;
    bool *is_chosen; /* For each label. */
    struct reason *reasons;
    size_t reason_count;
    bool is_widened;  /* Some change was not pinned, and so may have added tests too. */
    bool *is_changed; /* For each function: some path of it was added. */

    /* Of the reason to come. */
    size_t *last_reason; /* For each label: 1 more than the last that added it. */
    size_t added;
    bool is_wide;
    struct numbers outside; /* The objects in which the code ran outside any label. */

    struct lists inner; /* For each label, those that its processes set. */
};

struct choice choice_start(const struct reach *reach);

/* The tests that took a path, or any path of a function. If one of those set other labels, they
 * depend on what it did, and are added too. */
void choice_add_path(struct choice *choice, uint32_t path);
void choice_add_function(struct choice *choice, uint32_t function);

/* Whether some process ran under several labels, so that one may have left something for the next.
 */
bool choice_has_shared_processes(const struct choice *choice);

void choice_add_test(struct choice *choice, uint32_t label);

/* The tests whose programs hold any of these objects, or with null all tests. */
void choice_widen(struct choice *choice, const struct numbers *objects);

void choice_explain(struct choice *choice, const char *file, uint32_t line, const char *why);

void choice_free(struct choice *choice);

#endif
