/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts the object's table (format/table.h) in its assembly. */
#ifndef ARCTALLY_PLUGIN_DESCRIBE_H
#define ARCTALLY_PLUGIN_DESCRIBE_H

#include "plugin/coverage_info.h"

namespace arctally {

/* Returns the object's id. `directory` is the default spool, or null. */
uint64_t describe_object(const coverage_info &info, const char *directory);

} // namespace arctally

#endif
