/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a reach (reach.h) is made of. */
#ifndef ARCTALLY_REPORT_TESTS_RECORDS_H
#define ARCTALLY_REPORT_TESTS_RECORDS_H

#include "labels/map_load.h"
#include "report/coverage/coverage.h"
#include "report/tests/lists.h"

/* Something that can be covered. Copies of it in several objects are one item. */
struct item {
    uint32_t source, line;
    enum measure measure;
};

struct reached_object {
    struct outline outline;
    uint32_t *source_of;     /* For each of the outline's strings that names a file; else NONE. */
    uint32_t first_function; /* Its functions follow one another. */
    bool is_optimised;
};

struct reached_function {
    const struct outline_function *outline;
    uint32_t object;
    uint32_t first_path, path_count;
};

/* The inputs may hold several versions of a file. One is chosen: the file as it is now, or else the
 * newest. The others have no items. */
struct reached_source {
    const char *path;
    char *name;
    bool is_shown;
    bool is_changed;   /* The file is no longer the chosen version. */
    uint32_t checksum; /* Of that version, or 0 if it is not known. */
    int64_t compiled;
    struct numbers functions; /* Those that have lines in it. */
    struct numbers outdated;  /* Those that have lines in another version. */
};

struct reach {
    struct map_load load;
    const struct label_map *map;
    size_t test_count;
    char *root;

    struct reached_object *objects; /* As many as the map has. */
    struct reached_function *functions;
    struct reached_source *sources;
    struct item *items;
    size_t function_count, source_count, item_count;
    struct lists items_of_path, labels_of_path;

    struct sources found;
    struct scratch memory;
    uint32_t *last_seen, visit; /* For each item, so that a test lists it once. */
};

#endif
