/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Who made some counts, when, and how that process ended. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_IDENTITY_H
#define ARCTALLY_FORMAT_IDENTITY_H

#include "base/writer.h"

/* These numbers are stored. */
enum ending {
    ENDING_UNKNOWN, /* It is still running, or it was killed. */
    ENDING_FLUSH,   /* It wrote its counts on request, and went on. */
    ENDING_EXIT,    /* The detail is the status, or -1. */
    ENDING_SIGNAL,  /* The detail is the signal. */
    ENDING_EXEC,
    ENDING_UNLOAD,
    ENDINGS
};

enum { IDENTITY_LONGEST_LABEL = 1023 };

/* Texts are empty where nothing is known, and never null. A file that several processes have used
 * in turn has the start of the first, and all else of the last. */
struct identity {
    const char *module; /* The file of the executable or shared library. */
    const char *host, *job, *step, *label;
    int64_t rank; /* Or -1. */
    int64_t pid;
    int64_t started, written; /* Nanoseconds since 1970. */
    enum ending ending;
    int64_t detail;
};

/* The texts point into the cursor's bytes. */
bool identity_read(struct cursor *cursor, struct identity *identity);
void identity_write(struct writer *writer, const struct identity *identity);

#endif
