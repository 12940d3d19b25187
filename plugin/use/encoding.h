/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Encodes a unit's fit: as a .gcda for GCC, and as the record that stays in the object. */
#ifndef ARCTALLY_PLUGIN_USE_ENCODING_H
#define ARCTALLY_PLUGIN_USE_ENCODING_H

#include "plugin/use/fit.h"

namespace arctally {

/* The .gcda that a run of exactly this code could have written. It leaves out the functions that
 * have no counts, and is empty if none has. */
std::string encode_gcda(const std::vector<current_function> &functions, const unit_fit &fit,
                        uint32_t gcov_version, scratch &memory);

/* See portable/fit_record.h. */
std::string encode_fit_record(const std::vector<current_function> &functions, const unit_fit &fit,
                              uint64_t profile_id, scratch &memory);

} // namespace arctally

#endif
