/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What in-place merges have delivered from the inputs in one folder, their home.
 *
 * HOME/.merge/receipts holds a receipt for each input, and an index of them. Only the index is read
 * at once. A merge writes a whole new file beside it. docs/formats.md has the bytes. */
#ifndef ARCTALLY_PROFILE_RECEIPTS_H
#define ARCTALLY_PROFILE_RECEIPTS_H

#include "cli/input.h"
#include "profile/index.h"

#define RECEIPTS_MAGIC "\211arcRCP\n"
#define RECEIPTS_FOLDER ".merge"
#define RECEIPTS_FILE RECEIPTS_FOLDER "/receipts"

struct receipt {
    uint64_t id;           /* Of the input. */
    uint64_t offset, size; /* Of its segment. */
    /* Stand for the input as it was read: for its name, size and time, and for its bytes. */
    uint64_t status_mark, contents_mark;
};

/* Start with zeros. */
struct receipts {
    struct receipt *items;
    size_t count;
    struct index by_id;
    int fd; /* Or 0. */
    struct scratch scratch;
};

/* A missing file has no receipts. */
bool receipts_open(struct receipts *receipts, const char *path, struct fault *fault);

/* These two are thread-safe. */
const struct receipt *receipts_find(const struct receipts *receipts, uint64_t id);
bool receipts_read(const struct receipts *receipts, const struct receipt *receipt,
                   struct span *body, struct scratch *scratch, struct fault *fault);

void receipts_close(struct receipts *receipts);

/* A receipt with the marks of an input. The status of a file that is not sealed tells nothing. */
struct receipt receipt_of(uint64_t id, const struct input *input, bool sealed);

/* Writes a file, and lists its receipts in `written`, which starts empty. */
void receipts_write(FILE *out, struct receipts *written, struct receipt receipt, struct span body);
void receipts_write_index(FILE *out, const struct receipts *written);

/* Whether some .dyn in a spool has changed since it was last delivered. It takes no lock, writes
 * nothing, says nothing, and reads only the files whose status differs from their receipt's. */
bool spool_has_undelivered(const char *spool);

#endif
