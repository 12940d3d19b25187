/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's flow graphs, as its `profile` pass saw them. The .gcno is the only place that has them, so
 * if the user asked for none, GCC is made to write one to a file in memory. */
#ifndef ARCTALLY_PLUGIN_NOTES_FILE_H
#define ARCTALLY_PLUGIN_NOTES_FILE_H

#include "plugin/gcc.h"

namespace arctally {

struct source_line {
    uint32_t block;
    const char *file;
    uint32_t line; /* Or 0, as in struct notes_line. */
};

struct noted_function {
    gcno_function head;
    uint32_t block_count;
    std::vector<graph_arc> arcs; /* Counted ones are in the order of their counters. */
    std::vector<source_line> lines;
    std::vector<gcno_condition> conditions;
    size_t position; /* Among the functions of the file. */
};

/* Of the .gcno that the user asked for. */
std::string notes_file_path();

/* Makes GCC write a .gcno. Call it before GCC opens that file. */
void request_notes_file();

/* Opens the temporary .gcno for reading and unlinks it. Call it once GCC has opened it. */
void open_notes_file();

/* When GCC has closed it: its functions, by ident. Empty if there is no such file. */
std::multimap<uint32_t, noted_function> read_notes_file();

/* The same for the bytes of any .gcno. The result points into them. */
std::multimap<uint32_t, noted_function> parse_notes(const std::string &bytes);

} // namespace arctally

#endif
