/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The destination of a run with no spool: each flush adds to the .gcda files, and the last removes
 * the live file. A run that has no last flush leaves that file for the next to deliver. */
#ifndef ARCTALLY_RUNTIME_DELIVER_DIRECT_H
#define ARCTALLY_RUNTIME_DELIVER_DIRECT_H

#include "runtime/deliver/destination.h"
#include "runtime/deliver/leftover_file.h"

struct direct {
    struct destination destination;
    struct leftover_file file;
    struct targets first_targets; /* As they were when the file was made. */
    bool has_first_record;        /* Which names those. */
    struct made_folder *made_folders;
};

extern const struct destination_calls direct_calls;

#endif
