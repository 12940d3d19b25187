/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* One module's run in one process: what it is, where it counts, and what it has written.
 *
 * Async-signal-safe; each function needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_DELIVER_RUN_H
#define ARCTALLY_RUNTIME_DELIVER_RUN_H

#include "env/settings.h"
#include "runtime/ledger/labels.h"
#include "runtime/ledger/ledger.h"
#include "runtime/live/file.h"

struct run {
    struct settings settings;
    const struct loaded_file *file;
    uint64_t build; /* The id of the module's manifest. */
    struct identity identity;
    const char *module_path; /* Absolute, where the identity has the name that it was run by. */
    struct scratch lasting;  /* For small things, kept as long as the module is loaded. */

    struct shards shards;
    struct ledger ledger;
    struct live_file live;
    struct labels labels;
    /* What earlier runs left in a parked shard, as parked.h has it, until the ledger has been told.
     */
    struct span inheritance;
};

/* For ledger_restart, in a process whose run and largest count are in a file already. */
#define RUN_ALREADY_COUNTED ((struct gcda_summary){.runs = 1, .sum_max = INT64_MAX})

/* The process's variables, with complaints going to the log. */
extern const struct environment run_environment;

/* Fills in the identity, which has its module already. False when memory has run out. */
bool run_identify(struct run *run);

/* For a run that is about to get a new file: the label now in force becomes that file's own. */
void run_restart_labels(struct run *run);

/* The identity, for a record that is written now. */
struct identity run_identity_at(const struct run *run, enum ending ending, int detail);

/* Gets the memory that a flush will need, since the program may use up all that there is. */
void run_reserve_memory(struct run *run);

/* Enters the present counts in the ledger. False when memory has run out. */
bool run_read_counters(struct run *run);

/* Whether this is a forked child that is bound to its parent's shard, and so can have no file. */
bool run_is_in_parents_shard(struct run *run);

/* Whether the live file holds all counts of the run, so that a failure to write loses none. */
bool run_is_all_in_file(struct run *run);

/* For a guest: flushes what is in its cells. False if it has other counts as well. */
bool run_flush_as_guest(struct run *run, bool is_last);

/* For a guest that delivers its own counts: as guest_withdraw, and as guest_return once the flush
 * has written all of them or none. */
bool run_withdraw_from_file(struct run *run);
void run_return_to_file(struct run *run, bool is_written);

/* Says that a flush or a reset has run out of memory. */
void run_report_no_memory(void);

#endif
