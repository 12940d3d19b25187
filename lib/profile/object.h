/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The counts of one compiled object, and when two such sets may be added.
 *
 * Every scratch here must be a heap_scratch (cli/memory.h), so nothing fails for lack of memory. */
#ifndef ARCTALLY_PROFILE_OBJECT_H
#define ARCTALLY_PROFILE_OBJECT_H

#include "counts/combine.h"
#include "format/gcda.h"

struct object {
    /* Its gcda_path is tidy, and is the object's name: absolute if a program recorded it, relative
     * if it was found in a tree. A leading slash makes no difference between two objects. */
    struct table table;
    struct gcda_summary summary;
    struct tally tally;
    struct span packed;   /* Fresh from a file: checked counts that stand in for the tally. */
    size_t sorted_values; /* In a sum: see sum.h. */

    /* Where the program writes its .gcda, or where the .gcda was found: before any remapping. */
    const char *origin;
    uint64_t path_hash, table_hash;
    /* When the stamp and the table were made: estimates, in milliseconds since 1970. */
    int64_t compiled, table_compiled;
    bool has_graphs;
};

/* Makes an object with no counts. It points to the table's bytes. `seen` is any time after the
 * compilation, in milliseconds. */
struct object object_of_table(const struct table *table, int64_t seen);

/* Whether a table from a file is of a GCC whose .gcda files we can write. */
bool object_knows_compiler(const struct table *table);

/* Makes an object of an opened .gcda. */
struct object object_of_gcda(const struct gcda *gcda, const char *path, int64_t seen,
                             struct scratch *scratch);

/* The path must outlive the object. */
void object_set_path(struct object *object, const char *path);

/* Estimates again when it was compiled. */
void object_set_seen(struct object *object, int64_t seen);

/* Orders by path. */
int object_compare_paths(const struct object *a, const struct object *b);

/* Whether both have the same compiler, functions and counters. A source that was compiled again
 * unchanged is the same build, and so is a file in which libgcov left out a shared function. */
bool object_same_build(const struct object *a, const struct object *b);

/* An order on builds that is the same in every run. */
bool object_is_newer(const struct object *a, const struct object *b);

/* Whether their tallies can be added word for word. */
bool object_same_table(const struct object *a, const struct object *b);

/* An object with no counts, and the table of `better`, but for the functions that only `other`
 * has. They are the same build. */
struct object object_of_both(const struct object *better, const struct object *other,
                             struct scratch *scratch);

/* The same table, path and times. */
struct object object_without_counts(const struct object *object);

/* Moves the packed counts into the tally. */
void object_unpack(struct object *object, struct scratch *scratch);

/* What remains of an object without some of its runs. Both tallies are normal, and of one shape. */
struct object object_less(const struct object *whole, const struct object *part,
                          struct scratch *scratch);

/* Whether it counts arcs and no values: one that does was compiled for -fprofile-use. */
bool object_is_for_coverage(const struct object *object);

/* The sum of the arc counters. */
int64_t object_work(const struct object *object);

/* Encodes the table with the object's path and stamp. */
void object_write_table(struct writer *writer, const struct object *object);

#endif
