/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What lets a coverage report tell whether counts still fit the sources, and the appendix that
 * carries it in a .gcno, together with the written decisions. */
#ifndef ARCTALLY_PLUGIN_SOURCES_H
#define ARCTALLY_PLUGIN_SOURCES_H

#include "plugin/notes_file.h"

namespace arctally {

/* For coverage alone, and not for PGO. */
bool builds_for_coverage();

/* Call it for each function. System headers get no checksum. */
void note_system_header(function *fun);

/* The NOTES_SOURCES entry, for the files that these functions have lines in. */
std::string encode_sources(const std::multimap<uint32_t, noted_function> &functions);

/* Adds the appendix to the .gcno, if the user asked for one. `decisions` has an entry for each of
 * that file's functions, in order. */
void append_to_notes_file(const std::string &sources, const std::vector<std::string> &decisions);

} // namespace arctally

#endif
