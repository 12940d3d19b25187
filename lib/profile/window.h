/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads pieces of a file that may be too large to hold in memory. Pieces that lie near one another
 * cost one system call. */
#ifndef ARCTALLY_PROFILE_WINDOW_H
#define ARCTALLY_PROFILE_WINDOW_H

#include "base/cursor.h"

/* A range of bytes. */
struct extent {
    uint64_t offset;
    size_t size;
};

/* Start with {.fd = ...} for a file, or with {.fd = -1, .bytes = ...} for bytes in memory. */
struct window {
    int fd;
    struct span bytes; /* What is in view. */
    uint64_t offset;   /* Where that lies in the file. */
    uint8_t *buffer;
    size_t capacity;
};

/* The result is empty if the file is too short, or cannot be read. It lasts until the next
 * call. */
struct span window_read(struct window *window, uint64_t offset, size_t size);

/* The whole segment (format/segment.h) at this offset, in a file of `file_size` bytes. */
struct span window_read_segment(struct window *window, uint64_t offset, uint64_t file_size);

/* Leaves the descriptor open. */
void window_free(struct window *window);

#endif
