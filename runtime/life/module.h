/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The life of this executable or shared library: start, flush, reset, fork and end.
 *
 * The registry's members call the middle three on each other, through `member.calls`. */
#ifndef ARCTALLY_RUNTIME_LIFE_MODULE_H
#define ARCTALLY_RUNTIME_LIFE_MODULE_H

#include "runtime/deliver/direct.h"
#include "runtime/deliver/spool.h"

/* All that the runtime knows of its module. */
struct module {
    struct member member;
    struct log log;
    bool was_loaded_during_exit;
    union {
        struct destination destination;
        struct direct direct;
        struct spool spool;
    };
    struct run run;
};

extern struct module this_module __attribute__((visibility("hidden")));

/* Does what needs the loader, and reads the settings. The caller holds no lock. */
void module_prepare(char **environment);

/* The rest needs the registry's lock. */

/* Starts to count, and joins the registry. */
void module_start(void);

/* Flushes this module alone. */
void module_flush(enum ending ending, int detail);

/* After the last flush: leaves the registry and the live file. The shards stay mapped. */
void module_stop(void);

#endif
