/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What we add to a .gcda after its closing zero word, where GCC's readers do not look.
 *
 * It holds a checksum, and entries for whoever needs them. libgcov knows nothing of it, and leaves
 * it stale or writes over its start; docs/formats.md says how that is told from damage.
 * gcda.h calls these. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_TRAILER_H
#define ARCTALLY_FORMAT_TRAILER_H

#include "base/writer.h"
#include "format/dialect.h"

enum trailer_state {
    TRAILER_NONE,   /* There is none, or libgcov has written over it. */
    TRAILER_SEALED, /* The whole file is as we wrote it. */
    TRAILER_STALE,  /* Someone has merged since, so the checksum says nothing. */
    /* Only `runs` has changed, by one bit: damage, or a libgcov run that counted nothing. The
     * counts are whole, so the runtime merges; the commands report it. */
    TRAILER_DOUBTFUL,
};

/* An entry is a varint tag and a blob. Whoever rewrites a file keeps those that it does not know.
 */
enum trailer_tag {
    TRAILER_DELIVERY = 1, /* A merge of the first release was interrupted after this file. */
    /* A unique u64 that a file gets when it is made, and keeps. It tells the file from one that was
     * made under the same name after it was deleted. */
    TRAILER_EPOCH = 2,
    TRAILER_RECEIPTS = 3, /* The runs that merges have added: see profile/receipts.h. */
    /* The names and graphs of the object's table, so that the file alone can go into a portable
     * profile. gcda_write makes this entry itself. */
    TRAILER_TABLE = 4,
    TRAILER_SOURCES = 5, /* The table's source_checksum. gcda_write makes this one too. */
};

struct trailer {
    enum trailer_state state;
    struct span entries;
    size_t summary_offset; /* Of the copies of runs and sum_max, which are little-endian. */
};

/* The part of a .gcda that GCC defines. */
struct trailer_subject {
    struct gcov_header header;
    uint32_t runs, sum_max;
    size_t records_offset; /* What follows the summary. */
    size_t size;           /* Up to and with the closing zero word. */
};

/* The size that the trailer states for its subject, or 0. It lies within the file. */
size_t trailer_subject_size(struct span file);

/* Judges the trailer of `file`. Damage goes to the cursor. */
bool trailer_read(struct cursor *cursor, struct span file, const struct trailer_subject *subject,
                  struct trailer *trailer);

/* The entries of a file's trailer, or none if that is not whole. The rest is not judged. */
struct span trailer_entries_of(struct span file);

/* The writer holds the subject, and nothing else. */
void trailer_write(struct writer *writer, const struct trailer_subject *subject,
                   struct span entries);

/* The next entry of a cursor over trailer->entries. */
bool trailer_next_entry(struct cursor *entries, uint64_t *tag, struct span *body);

/* Appends an entry whose body is one u64. */
void trailer_add_number(struct writer *entries, enum trailer_tag tag, uint64_t number);

/* The number in such an entry, or 0 if there is none. */
uint64_t trailer_number(struct span entries, enum trailer_tag wanted);

/* A bit of an epoch: the file is older, and had none until a run added to it. */
enum { EPOCH_CAME_LATER = 1 };

/* The epoch among the entries, or 0: libgcov and the first release write none. */
static inline uint64_t trailer_epoch(struct span entries)
{
    return trailer_number(entries, TRAILER_EPOCH);
}

#endif
