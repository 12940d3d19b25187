/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the compiler knew of one object's functions, whether from its table or from a .gcno. */
#ifndef ARCTALLY_PROFILE_OUTLINE_H
#define ARCTALLY_PROFILE_OUTLINE_H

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
    struct outline_function *functions; /* In the order of the table or the file. */
    uint32_t function_count;
    uint32_t named; /* How many have notes. */
    bool has_calls; /* A .gcno records none. */

    uint32_t stamp; /* The same in the .gcno and the table of one compilation. */
    /* A name and a code_checksum for each source, as in NOTES_SOURCES. It may be empty. */
    struct span sources;
};

/* The outline lives in the scratch. */
struct outline outline_of_table(const struct table *table, struct scratch *scratch);

/* The outline points into the file. Its functions' heads give no place in a tally. A line of 0
 * stands where GCC names another file but no line in it. */
bool outline_of_gcno(struct outline *outline, struct span file, struct scratch *scratch,
                     struct fault *fault);

/* An outline with the table's functions. Those that the .gcno's outline has too, unchanged, get its
 * notes and graphs. */
struct outline outline_for_table(const struct outline *gcno, const struct table *table,
                                 struct scratch *scratch);

/* Appends, with no counters, the functions of the .gcno that the table left out: libgcov does so
 * for those that the linker took from another object. */
void outline_add_absent(struct outline *outline, const struct outline *gcno,
                        struct scratch *scratch);

/* GCC moves the body of a C++ coroutine into a function that it marks as artificial. */
bool outline_is_coroutine_body(const struct outline *outline,
                               const struct outline_function *function);

/* How many functions have counters in this object, and not in another's copy. */
uint32_t outline_functions_present(const struct outline *outline);

#endif
