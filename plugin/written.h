/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells a test that someone wrote from one that the compiler made.
 *
 * The front ends leave no mark on their own tests, so each kind is known by its shape: flags for
 * clean-ups, guards of statics, the checks and loops of new and delete, casts, and so on. */
#ifndef ARCTALLY_PLUGIN_WRITTEN_H
#define ARCTALLY_PLUGIN_WRITTEN_H

#include "plugin/gcc.h"

namespace arctally {

/* Its location, without the scope and the discriminator that GCC packs into one. */
inline location_t place_of(const gimple *statement)
{
    return LOCATION_LOCUS(gimple_location(statement));
}

/* Whether the shapes of this front end's tests are known: those of C and C++ are. */
bool knows_written_tests();

/* Call it for each function, before is_written. GCC takes callees first. */
void note_constant_function(function *fun);

/* `test` is an `if` or a `switch` of a function that has just gone into SSA form. */
bool is_written(gimple *test, function *fun);

} // namespace arctally

#endif
