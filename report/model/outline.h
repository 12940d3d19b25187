/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the compiler knew of one object's functions, whether from its table or from a .gcno. */
#ifndef ARCTALLY_REPORT_OUTLINE_H
#define ARCTALLY_REPORT_OUTLINE_H

#include "cli/fault.h"
#include "format/graph.h"
#include "notes/notes.h"

struct outline_function {
    struct table_function head;
    bool has_graph, has_notes;
    struct graph graph;
    struct notes notes;
};

struct outline {
    const char *directory;
    struct notes_strings strings;
    struct outline_function *functions; /* One for each of the table's. */
    uint32_t function_count;
    uint32_t named; /* How many have notes. */
    bool has_calls; /* A .gcno records none. */
};

/* The outline lives in the scratch. */
struct outline outline_of_table(const struct table *table, struct scratch *scratch);

/* Replaces all notes and graphs by those of the file's functions that fit the table. The outline
 * points into the file. After a fault it is as it was. */
bool outline_read_gcno(struct outline *outline, struct span file, struct scratch *scratch,
                       struct fault *fault);

#endif
