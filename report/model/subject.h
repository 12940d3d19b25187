/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a report is about: the sum of some inputs, which are only read.
 *
 *     struct subject subject = subject_start(&scope, &operands, WITH_CALLS);
 *     subject_read(&subject);
 *     if (subject_report(&subject))
 *         use(&subject.model);
 *     subject_free(&subject);
 */
#ifndef ARCTALLY_REPORT_SUBJECT_H
#define ARCTALLY_REPORT_SUBJECT_H

#include "cli/words.h"
#include "profile/load.h"
#include "report/model/ranks.h"

/* The options that say how inputs are read. */
struct scope {
    struct policy policy;
    struct words gcno_folders;
};

/* What takes time to find, and only some views need. */
enum { WITH_CALLS = 1, WITH_PORTIONS = 2, ONLY_DYN = 4 };

struct subject {
    const struct scope *scope;
    unsigned needs;
    struct load load;
    struct model model;
    struct ranks ranks;
    struct words notes;     /* What is missing, and how to get it. */
    const char *calls_note; /* The one of those that is about call sites, or null. */

    /* Where each .gcda was found, for the sake of the .gcno beside it. Under the ranks' lock. */
    struct words gcda_files;
    struct index gcda_by_path;
};

struct subject subject_start(const struct scope *scope, const struct operands *operands,
                             unsigned needs);

/* Says nothing of faults. */
void subject_read(struct subject *subject);

/* Names the inputs that could not be used, and returns whether the policy allows that. */
bool subject_report(struct subject *subject);

void subject_free(struct subject *subject);

#endif
