/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Reads a .gcno, GCC's description of its flow graphs, one record at a time.
 *
 *     struct gcno gcno;
 *     gcno_open(&gcno, file);
 *     for (struct gcno_record record; gcno_next(&gcno, &record);)
 *         switch (record.raw.tag) ...
 *     if (gcno.cursor.error) ...
 *
 * A record is checked whole before it is handed out, block numbers included. Strings point into the
 * file. Nothing is allocated. */
#ifndef ARCTALLY_FORMAT_GCNO_H
#define ARCTALLY_FORMAT_GCNO_H

#include "format/dialect.h"

struct gcno {
    struct cursor cursor;
    struct gcov_header header;
    const char *directory; /* Of the compiler. */
    bool has_unexecuted_blocks;
    bool in_function;
    uint32_t block_count; /* Of the function being read. */
    /* What the plugin added after a zero word, where GCC's readers stop. It is set, and its
     * checksum is checked, when gcno_next reaches the end. docs/formats.md has its bytes. */
    struct span appendix;
};

/* An appendix lies between this number and its checksum. */
#define GCNO_APPENDIX_MAGIC UINT32_C(0x314e6361)

struct gcno_function {
    uint32_t ident, lineno_checksum, cfg_checksum;
    const char *name, *file; /* Never null. */
    bool artificial;
    uint32_t line, column, end_line, end_column;
};

struct gcno_record {
    struct gcov_record raw;        /* Its body is left at the first item. */
    struct gcno_function function; /* TAG_FUNCTION */
    uint32_t block;                /* TAG_ARCS: where they start. TAG_LINES: whose they are. */
    uint32_t count;                /* Of blocks, arcs, conditions or paths. */
};

enum { GCNO_ON_TREE = 1, GCNO_FAKE = 2, GCNO_FALLTHROUGH = 4, GCNO_TRUE = 8, GCNO_FALSE = 16 };

struct gcno_arc {
    uint32_t to, flags;
};

/* Start with zeros. Each item sets either `line`, or `file` with a `line` of 0. GCC names the file
 * at the start of every record. */
struct gcno_line {
    const char *file;
    uint32_t line;
};

struct gcno_condition {
    uint32_t block, terms;
};

bool gcno_open(struct gcno *gcno, struct span file);

/* False at the end, and on damage. */
bool gcno_next(struct gcno *gcno, struct gcno_record *record);

/* The items of a record; false after the last. */
bool gcno_next_arc(struct gcno_record *record, struct gcno_arc *arc);
bool gcno_next_line(const struct gcno *gcno, struct gcno_record *record, struct gcno_line *line);
bool gcno_next_condition(struct gcno_record *record, struct gcno_condition *condition);

/* As gcno_next_line, but a file's name comes together with its first line. So line 0 is left only
 * for a file that is named with no line. */
bool gcno_next_place(const struct gcno *gcno, struct gcno_record *record, struct gcno_line *line);

#endif
