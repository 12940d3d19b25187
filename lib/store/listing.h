/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The names in a folder. Unlike opendir, this is async-signal-safe. */
#ifndef ARCTALLY_STORE_LISTING_H
#define ARCTALLY_STORE_LISTING_H

#include "base/scratch.h"

struct listing {
    int fd;
    char *batch; /* What one system call gave. */
    size_t size, next;
};

/* Returns 0 or an errno value. On success, end with listing_close. */
int listing_open(struct listing *listing, const char *folder, struct scratch *scratch);
void listing_close(struct listing *listing);

/* Null at the end, and if the folder cannot be read. A name lasts until the next call. */
const char *listing_next(struct listing *listing);

/* The two halves of listing_next. A batch can still be read after listing_close. */
bool listing_read_batch(struct listing *listing);
const char *listing_next_in_batch(struct listing *listing);

#endif
