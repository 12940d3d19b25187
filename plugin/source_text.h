/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of the source at a location, for what GCC's trees no longer tell. */
#ifndef ARCTALLY_PLUGIN_SOURCE_TEXT_H
#define ARCTALLY_PLUGIN_SOURCE_TEXT_H

#include "plugin/gcc.h"

namespace arctally {

/* Empty if it cannot be read. A device or a pipe is not read at all. */
std::string contents_of(const std::string &path);

/* From the location's column to the end of its line. For a macro, that is in its definition.
 * Empty if it cannot be read. */
const char *source_text_at(location_t location);

struct question_mark {
    uint32_t line; /* On which the condition before it ends. */
    uint32_t column;
};

/* Those on the lines of the statement that holds this location. None within a macro. */
std::vector<question_mark> question_marks_around(location_t location);

} // namespace arctally

#endif
