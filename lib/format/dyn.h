/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Reads a .dyn: the counts of the processes that have used it. docs/dyn-format.md has the bytes.
 *
 *     dyn_open(&cursor, &dyn, scratch);
 *     if (dyn.build) find and read that manifest, which a leftover holds itself;
 *     dyn_read_counts(&cursor, &dyn, manifest, &counts, scratch);
 *
 * A file keeps its id while its name changes, and holds more each time it is read, unless its
 * process resets. One that a process is using may fail a check because it changed under the reader:
 * read it again before calling it damaged. Results point into the file's bytes, the manifest and
 * the scratch. Async-signal-safe. */
#ifndef ARCTALLY_FORMAT_DYN_H
#define ARCTALLY_FORMAT_DYN_H

#include "format/gcda.h"
#include "format/identity.h"
#include "format/manifest.h"

#define DYN_MAGIC "\211arcDYN\n"
#define DYN_SUFFIX ".dyn"

/* Only a file with cells needs more than version 1. */
enum { DYN_VERSION = 2 };

/* Files in the making, which a killed process may leave. One that is so old can be removed. */
#define DYN_TEMPORARY_SUFFIX ".dyn-tmp"
enum { DYN_TEMPORARY_SECONDS = 10 * 60 };

/* An object whose table the record holds: one from stock GCC. In version 1, also any object of a
 * file that stands in for .gcda files that could not be locked. */
struct dyn_extra {
    uint64_t id;
    struct span table;
    const char *gcda_path; /* Empty if it is the table's. */
    struct gcda_summary summary;
};

struct dyn_record {
    uint64_t build; /* The manifest's id, or 0 if all objects are extras. */
    struct identity identity;
    struct gcda_summary summary; /* Of each of the manifest's objects. */
    size_t extra_count;
    struct dyn_extra *extras;
    size_t tally_count;   /* The manifest's objects, then the extras. It may stop early. */
    struct span *tallies; /* Packed. */
    /* Only a leftover has these: see dyn_tables.h and dyn_targets.h. */
    struct span tables, targets;
    /* Only a compacted file has these: the runs that went into it (profile/runs.h), and a bit for
     * each of the manifest's objects that it has no runs of. */
    struct span members, absent;
    /* A finished record holds its log of labels (label_log.h). A live one says where it is. */
    struct span labels;
    uint64_t labels_offset;
};

/* Where a process's threads count. Each cell ends in a mark that says if it starts with a shard. */
struct dyn_cells {
    uint64_t offset, stride;
    uint64_t pool_offset;
};

/* The bytes just before the first cell, since version 2. Every process that counts in the file has
 * them mapped, so it can change them with no descriptor and no rights. */
struct dyn_shared {
    uint64_t probe;       /* Means nothing. It is written to learn whether a store would fault. */
    uint64_t later_cells; /* How many have been claimed, after the first. */
    uint64_t
        guest_runs; /* What to add to the record's runs: see runtime/live/guest.h. It may be -1. */
    uint64_t is_void;        /* Its process has delivered these counts without a journal. */
    uint64_t free_cells[60]; /* Numbers of cells whose guests have ended, or 0. */
};

/* What a process adds to the live record when it leaves its only shard for the next to count in. */
struct dyn_parking {
    uint64_t seal;      /* From dyn_seal. It is never 0, but in a file that is not parked. */
    uint64_t pool_used; /* Bytes. */
    uint64_t clock;     /* For first runs. */
};

struct dyn {
    uint64_t id;
    uint64_t build;
    struct identity identity;
    bool sealed;        /* No process holds it, and checksums cover every byte that counts. */
    struct span labels; /* The log of its last process, or empty. Its cuts are not yet checked. */

    /* The rest is for this module and the runtime. */
    struct span file;
    struct dyn_record finished; /* The sum of the runs that released the file. */
    struct dyn_record live;     /* What to add to the cells, if cells.stride is not 0. */
    struct dyn_cells cells;
    struct dyn_parking parking;
    uint32_t version;
    uint64_t file_size, finished_end, live_offset, live_end;
};

/* Checks every segment of the file that the cursor covers, whose bytes are aligned to 8. */
bool dyn_open(struct cursor *cursor, struct dyn *dyn, struct scratch *scratch);

/* The same for a cursor that stops short of the cells. There is then no dyn_read_counts. */
bool dyn_open_records(struct cursor *cursor, uint64_t file_size, struct dyn *dyn,
                      struct scratch *scratch);

/* Null if the file has none. */
const struct dyn_shared *dyn_shared_of(const struct dyn *dyn);

/* The memory of the shard in a cell, or an empty span if that holds none. */
struct span dyn_shard_in(const struct dyn *dyn, uint64_t cell);

/* Whether this is what a run with no spool has left, which only lib/leftover may deliver. */
static inline bool dyn_is_leftover(const struct dyn *dyn)
{
    return dyn->live.targets.size != 0;
}

struct gcda_summary dyn_read_summary(struct cursor *cursor);

/* For writers. A file is a header and its finished record; dyn_write_header starts it. */

enum { DYN_HEADER_SIZE = 40, DYN_MARK_SIZE = 8 };

/* The header's `state` is one of these, or else the offset of the live record. */
enum { DYN_SEALED, DYN_CLAIMED };

void dyn_write_header(struct writer *writer, uint64_t id, uint64_t state);
void dyn_write_summary(struct writer *writer, struct gcda_summary summary);

/* `cells` is null but for a live record, and `parking` but for a parked one. */
void dyn_write_record(struct writer *writer, const struct dyn_record *record,
                      const struct dyn_cells *cells, const struct dyn_parking *parking);

enum { DYN_PAGE_WORDS = 512, DYN_PAGE_SIZE = 8 * DYN_PAGE_WORDS };

/* The pages at the start of a parked cell that its seal covers: the counters and the pool in use.
 */
static inline uint64_t dyn_sealed_pages(const struct dyn_cells *cells, uint64_t pool_used)
{
    return (cells->pool_offset + pool_used + DYN_PAGE_SIZE - 1) / DYN_PAGE_SIZE;
}

struct dyn_word {
    uint64_t index, value;
};

/* Appends a dyn_word for each word of a page that is not zero. The seal is that of all those pages'
 * words, in order; so a hole need not be read. */
void dyn_list_page(struct writer *list, uint64_t number, const uint64_t page[DYN_PAGE_WORDS]);
uint64_t dyn_seal(const struct writer *list);

/* The mark of a cell that holds a shard. Counters and other files' marks equal it only by chance.
 */
void dyn_shard_mark(uint64_t id, uint64_t cell_offset, uint8_t mark[DYN_MARK_SIZE]);

/* The extra of this id, looked for first at `guess`; `count` if there is none. */
size_t dyn_find_extra(const struct dyn_extra *extras, size_t count, uint64_t id, size_t guess);

#endif
