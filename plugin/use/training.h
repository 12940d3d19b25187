/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The side of a portable profile that is in the training build: the signatures of each function's
 * blocks, for its notes. */
#ifndef ARCTALLY_PLUGIN_USE_TRAINING_H
#define ARCTALLY_PLUGIN_USE_TRAINING_H

#include "plugin/gcc.h"

namespace arctally {

/* Before GCC's `profile` pass. */
void start_hashing_blocks();

/* After it: the entry NOTES_BLOCK_HASHES of the function with that ident, or "". `source` is the
 * number of main_input_filename among the notebook's strings. */
std::string encode_block_hashes(uint32_t ident, uint32_t block_count, uint32_t source);

} // namespace arctally

#endif
