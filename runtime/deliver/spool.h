/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The destination of a run with a spool: its live file is sealed at the end, and given back for a
 * later run to add to. */
#ifndef ARCTALLY_RUNTIME_DELIVER_SPOOL_H
#define ARCTALLY_RUNTIME_DELIVER_SPOOL_H

#include "runtime/deliver/claimed_file.h"
#include "runtime/deliver/destination.h"

struct spool {
    struct destination destination;
    const char *start_folder; /* Where a relative spool is, whatever the program does later. */
    const char *folder;       /* Null if memory ran out. */
    struct claimed_file file;
    uint64_t labels_offset; /* As the record in force has it. */
};

extern const struct destination_calls spool_calls;

#endif
