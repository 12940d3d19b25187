/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hashes the statements of a block into its signature (portable/signature.h).
 *
 * The hashes are of names and operations. They take in no line, no path and none of GCC's numbers,
 * so they are the same in any folder, with or without -g, and mostly in another version of GCC. */
#ifndef ARCTALLY_PLUGIN_USE_BLOCK_HASH_H
#define ARCTALLY_PLUGIN_USE_BLOCK_HASH_H

#include "plugin/gcc.h"

namespace arctally {

uint32_t signature_of_block(basic_block block);

/* The name by which a profile knows the function. */
const char *linkage_name(tree function);

} // namespace arctally

#endif
