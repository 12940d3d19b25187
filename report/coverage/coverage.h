/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The coverage of a project: the sum of some inputs, by source file.
 *
 *     struct coverage coverage;
 *     if (coverage_read(&coverage, &options, &scope, &operands))
 *         use(coverage.files, coverage.file_count);
 *     coverage_free(&coverage);
 *
 * objects.h finds the objects, object_counts.h counts each, sources.h adds them up by file,
 * paths.h names and selects the files, and marks.h drops the lines that they exclude. */
#ifndef ARCTALLY_REPORT_COVERAGE_H
#define ARCTALLY_REPORT_COVERAGE_H

#include "report/coverage/sources.h"

/* Start with zeros. */
struct coverage_options {
    struct path_options paths;
    enum branch_kind branches;
    bool ignores_marks;
};

struct covered_file {
    const char *path;
    char *name; /* Relative to the root. */
    struct file_counts counts;
    struct scores scores;
    bool is_missing;
    bool is_changed;       /* After its compilation, so the counts may not fit its lines. */
    bool has_older_counts; /* Of an earlier version of the file. They are left out. */
};

struct coverage {
    char *root;
    struct covered_file *files; /* Sorted by name. Each has some code. */
    size_t file_count;
    struct scores total;
    struct words notes; /* What was left out or is in doubt, and what to do about it. */

    /* changes.h sets these, when it narrows the coverage to the lines that a change touched. */
    bool is_of_changes;
    struct words unmeasured; /* The names of changed sources that no object covers. */
    bool has_unbuilt_change; /* Some of those have objects, but from before the change. */

    struct sources sources;
};

/* False, after a message, if the inputs cannot be used. The notes are left to the caller. */
bool coverage_read(struct coverage *coverage, const struct coverage_options *options,
                   const struct scope *scope, const struct operands *operands);

/* For inputs that another view has read, and has reported on. It prints nothing, and does without
 * what it cannot use. */
void coverage_read_again(struct coverage *coverage, const struct coverage_options *options,
                         const struct scope *scope, const struct operands *operands);

/* Null if it has no file of that name. */
struct covered_file *coverage_find(const struct coverage *coverage, const char *name);

/* Works out the scores, and drops the files that have no code left. */
void coverage_score(struct coverage *coverage);

void coverage_free(struct coverage *coverage);

#endif
