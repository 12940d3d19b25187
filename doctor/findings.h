/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the doctor says, all on stdout: facts as they are found, and at the end the findings, each
 * with its remedy. Names may be passed as they are: control characters are escaped here.
 *
 * The doctor is short-lived, and none of its modules frees what it allocates. */
#ifndef ARCTALLY_DOCTOR_FINDINGS_H
#define ARCTALLY_DOCTOR_FINDINGS_H

#include "cli/diag.h"

#include <stddef.h>

enum severity {
    NOTE,    /* It may be intended, or lose nothing. */
    PROBLEM, /* Counts are lost, or will be. */
};

void heading(const char *format, ...) PRINTF_LIKE(1, 2);

/* A line under the last heading, with the label in a column of its own. */
void fact(const char *label, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each finding is followed by its remedy. */
void finding(enum severity severity, const char *format, ...) PRINTF_LIKE(2, 3);
void remedy(const char *format, ...) PRINTF_LIKE(1, 2);

/* Both at once, from a message that reads "CAUSE; REMEDY". */
void finding_from_message(enum severity severity, const char *message);

/* Prints the findings. Returns the exit status. */
int findings_conclude(void);

/* Things that one finding covers. Start with zeros. */
struct cases {
    const char *first;
    size_t count;
};

/* The name must last. */
void cases_add(struct cases *cases, const char *name);

/* "a.c", or "a.c (and 2 more)". */
const char *cases_text(const struct cases *cases);

/* As one word for the shell, in a command that a remedy suggests. */
const char *quoted(const char *word);

/* The same for a path in which %p stands for any process id. */
const char *quoted_spool(const char *path);

#endif
