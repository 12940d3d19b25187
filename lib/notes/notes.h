/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a report needs to know of a function: its name, its blocks' lines and its call sites.
 *
 * The runtime never reads these, so a table holds them compressed, as its notebook. Text is held
 * there once, and notes refer to it by number. */
#ifndef ARCTALLY_NOTES_NOTES_H
#define ARCTALLY_NOTES_NOTES_H

#include "format/table.h"

struct notes_strings {
    uint32_t count;
    const char **text;
};

struct notebook {
    struct notes_strings strings;
    uint32_t page_count;
    struct span *pages; /* The encoded notes of each of the table's functions. Any may be empty. */
};

/* Line 0 stands for a file that the .gcno names with no line. gcov then counts the block once more
 * for the line before. */
struct notes_line {
    uint32_t block, file, line;
};

enum notes_call_kind {
    CALL_DIRECT,   /* `callee` is the assembler name. */
    CALL_PROFILED, /* Indirect: `callee` numbers the function's COUNTER_INDIRECT site. */
    CALL_UNKNOWN,  /* Indirect, with no record of its targets. */
};

/* A call as it stood when GCC instrumented the function, after early inlining. */
struct notes_call {
    uint32_t block, file, line;
    enum notes_call_kind kind;
    uint32_t callee;
};

/* The tags of a function's optional entries. Files store these numbers, so new ones go last. */
enum notes_extra {
    NOTES_DECISIONS,    /* Which branches are decisions that someone wrote. */
    NOTES_BLOCK_HASHES, /* Hashes of the blocks' contents. */
    NOTES_CONDITIONS,   /* The block and the number of terms of each counted condition. */
    NOTES_SOURCES,      /* Checksums of the object's sources, in the notes of one function. */
    NOTES_EXTRA_TAGS,
};

struct notes {
    uint32_t name; /* The assembler name. */
    uint32_t file, line, end_line;
    /* What an indirect call records for this function. 0: it equals the function's ident. */
    uint32_t profile_id;
    bool artificial;      /* The compiler wrote it, and gcov leaves it out. */
    bool is_public;       /* Other objects can call it by name. */
    bool is_for_coverage; /* It was compiled with -ftest-coverage, and with no value profiles. */
    bool is_unoptimised;  /* At -O0, so no line of a callee can have been folded away. */
    uint32_t line_count, call_count;
    struct notes_line *lines; /* Sorted by block, and within one as in the .gcno. */
    struct notes_call *calls; /* Sorted by block. */
    /* The encoded optional entries, by tag. One that the function does not have is empty. */
    struct span extras[NOTES_EXTRA_TAGS];
};

/* These return false if there is nothing to read, if it is damaged, or if memory ran out.
 * String numbers are checked, and block numbers against `block_count`. A notebook that could not
 * be read is empty. */
bool notebook_read(const struct table *table, struct notebook *notebook, struct scratch *scratch);
bool notes_read(const struct notebook *notebook, const struct table_function *function,
                uint32_t block_count, struct notes *notes, struct scratch *scratch);

void notebook_write(struct writer *writer, const struct notebook *notebook);
void notes_write(struct writer *writer, const struct notes *notes);

#endif
