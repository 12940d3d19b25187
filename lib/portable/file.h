/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The file of a portable profile: parts, and an index that says which parts to read.
 *
 * A compiler looks up the name of its source and those of its functions, and reads only the pages
 * of the index and the parts that these lead to. Each has its own checksum. docs/portable-format.md
 * has the grammar. */
#ifndef ARCTALLY_PORTABLE_FILE_H
#define ARCTALLY_PORTABLE_FILE_H

#include "portable/part.h"
#include "portable/sum.h"

enum portable_segment { PORTABLE_HEAD = 16, PORTABLE_OFFSETS, PORTABLE_PAGE, PORTABLE_PART };

/* A page of the index has about PAGE_KEYS keys, in a range so wide that few others fall on one. */
enum { PORTABLE_PAGE_KEYS = 256, PORTABLE_PAGE_RANGE = 64 * PORTABLE_PAGE_KEYS };

/* Smaller functions are too often alike by chance to be looked up by their digests. */
enum { PORTABLE_DISTINCTIVE_BLOCKS = 8 };

/* The keys of the index. They lead to the parts of all units with that base name, to the few
 * hottest functions with that name, and to the same for a digest. */
uint64_t portable_key_of_source(const char *path);
uint64_t portable_key_of_name(const char *name);
uint64_t portable_key_of_digest(uint32_t digest);

/* Points into the file's bytes. */
struct portable_file {
    struct cursor cursor;        /* Over the whole file. It keeps the first damage that was met. */
    uint64_t id;                 /* A checksum of the contents. */
    struct gcda_summary summary; /* The largest of any unit. */
    uint32_t page_count, part_count;
    struct span offsets;
};

/* These return false on damage, and leave its cause in file->cursor. */
bool portable_open(struct portable_file *file, struct span bytes);
bool portable_verify_checksums(struct portable_file *file);
bool portable_read_part(struct portable_file *file, uint32_t number, struct portable_part *part,
                        struct scratch *scratch);

/* Adds all its functions and units to a sum. */
bool portable_read_all(struct portable_file *file, struct portable_sum *sum);

struct portable_entry {
    uint32_t slot, part;
};

struct portable_page {
    uint32_t count;
    struct portable_entry *entries; /* Sorted. */
};

/* The parts for a key are those of the entries with its slot, in its page. */
uint32_t portable_page_of(uint64_t key, uint32_t page_count);
uint32_t portable_slot_of(uint64_t key);
bool portable_read_page(struct portable_file *file, uint32_t number, struct portable_page *page,
                        struct scratch *scratch);

/* Replaces the writer's contents by the file of a settled sum, which has some function. False if it
 * would pass 4 GiB. */
bool portable_write(struct writer *writer, const struct portable_sum *sum);

#endif
