/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Answers whether a module was built with a profile, and with which. */
#ifndef ARCTALLY_DOCTOR_OPTIMISED_H
#define ARCTALLY_DOCTOR_OPTIMISED_H

#include "doctor/image.h"
#include "doctor/units.h"

/* A .dpi leaves a record in each object. GCC's own -fprofile-use shows only in debug information.
 */
bool was_built_with_profile(const struct image *image, const struct units *units);

/* For such a module: says how well the profile fitted, and names sources that were left out. */
void optimised_describe(const struct image *image, const struct units *units);

/* It is a problem if the module was not built with exactly this .dpi. */
void optimised_require(const struct image *image, const char *profile_path);

#endif
