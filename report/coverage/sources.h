/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Collects what all objects say of each source file.
 *
 * Objects may have been compiled from different versions of a file, whose lines do not correspond.
 * So counts are added up for each version, and the ones that fit the file are chosen at the end. */
#ifndef ARCTALLY_REPORT_COVERAGE_SOURCES_H
#define ARCTALLY_REPORT_COVERAGE_SOURCES_H

#include "report/coverage/object_counts.h"
#include "report/coverage/objects.h"
#include "report/coverage/paths.h"

/* Whether a version is the file as it is now. */
enum fit { FIT_NO, FIT_PERHAPS, FIT_YES };

struct source_version {
    uint32_t checksum; /* Of its code, or 0 where the compiler's time is all that is known. */
    enum fit fit;      /* By the time. */
    int64_t compiled;  /* By the newest of its objects. */
    struct file_counts counts;
};

struct source_file {
    char *path;
    bool exists;
    int64_t modified;
    struct source_version *versions;
    size_t version_count;
};

/* Start with sources_start. */
struct sources {
    const struct path_options *paths;
    const struct renaming *renaming;
    enum branch_kind branches;

    pthread_mutex_t lock;
    struct source_file *files;
    size_t count;
    struct words left_out; /* The paths of those that cannot be shown. */
    struct index by_path, by_spelling;
    struct scratch symbols;
    bool was_remapped;
};

struct sources sources_start(const struct path_options *paths, const struct renaming *renaming,
                             enum branch_kind branches);

/* The number of the file that an object names so, or NONE for one that cannot be shown, such as a
 * system header. Thread-safe. */
uint32_t sources_find(struct sources *sources, const struct compiled_object *object,
                      const char *name);

/* A `take` for objects_search, whose context is the sources. Thread-safe. */
void sources_take(void *context, const struct compiled_object *object, struct scratch *scratch,
                  struct scratch *passing);

struct version_choice {
    bool is_changed; /* No object was compiled from the file as it is now. */
    bool dropped;    /* Counts of other versions were left out. */
};

/* Adds up the versions that fit the file's `text`, or else the newest, and frees all of them. A
 * null `text` could not be read. Different files may be settled on different threads. */
struct version_choice source_settle(struct source_file *file, const struct span *text,
                                    struct file_counts *counts);

/* The symbols of all counts last until this. */
void sources_free(struct sources *sources);

#endif
