/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What GCC's command line asks of a .dpi. */
#ifndef ARCTALLY_PLUGIN_USE_COMMAND_LINE_H
#define ARCTALLY_PLUGIN_USE_COMMAND_LINE_H

#include "plugin/gcc.h"

namespace arctally {

/* The value of the last -fprofile-use=, if it is in force and names a .dpi. Otherwise null. */
const char *requested_profile();

/* The folder that -fprofile-generate= or -fprofile-dir= names, or null. GCC keeps it in the same
 * variable as the value of -fprofile-use=. */
const char *requested_gcda_folder();

/* Leaves only the profile's base name among the options that debug information records, so that two
 * checkouts can give the same objects. */
void hide_profile_folder();

/* Has -M and its kin list the file, so that make compiles again when it changes. */
void add_to_dependencies(const char *path);

} // namespace arctally

#endif
