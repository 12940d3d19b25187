/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The block of counters of the assembly file being written: an object, or with -flto a partition.
 */
#ifndef ARCTALLY_PLUGIN_UNIT_H
#define ARCTALLY_PLUGIN_UNIT_H

#include "plugin/layout_writer.h"

namespace arctally {

/* Local labels: the counters, and a word that holds their address plus ABI_ATTACHED. */
#define UNIT_COUNTERS ".Larctally_counters"
#define UNIT_BASE ".Larctally_base"

struct unit {
    layout_writer layout;
    bool uses_gs = false, uses_base = false;
};

unit &current_unit();

/* Writes the counters and their layout to the assembly. Call it after the last function. */
void write_unit();

} // namespace arctally

#endif
