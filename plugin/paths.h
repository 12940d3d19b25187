/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The paths that an object's table records.
 *
 * They normally lead to the sources from anywhere. But a build with -frandom-seed is meant to be
 * reproducible, and if GCC's own output would not reveal the compiler's folder, neither may ours.
 */
#ifndef ARCTALLY_PLUGIN_PATHS_H
#define ARCTALLY_PLUGIN_PATHS_H

#include "plugin/gcc.h"

namespace arctally {

/* Returns the folder from which the table's relative paths start. Call it before recorded_source.
 */
const char *choose_recorded_directory(const char *gcda_path);

/* Returns a source's path as the table records it. `noted` is the path as a .gcno has it. */
const char *recorded_source(const char *noted);

/* Returns a source's path as a .gcno has it, that is, after -fprofile-prefix-map. Null stays null.
 */
const char *noted_source(const char *path);

} // namespace arctally

#endif
