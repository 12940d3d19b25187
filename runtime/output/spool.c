/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Sealing never changes the mapped file: a small new one with the same id takes its name. Threads
 * that are still running count on in the old one, so no count is lost or torn on the way.
 *
 * That means deriving the counts, which is most of a short run's cost. So once a file has served
 * several runs, a process with one thread parks it instead, and the next counts on in place. */
#include "runtime/output/spool.h"

#include "base/pages.h"
#include "runtime/count/module.h"
#include "runtime/count/values.h"
#include "runtime/libgcov/stock.h"
#include "runtime/output/holding.h"
#include "runtime/output/live.h"
#include "runtime/output/origin.h"
#include "runtime/output/record.h"
#include "runtime/output/shelter.h"
#include "runtime/process/log.h"
#include "runtime/process/registry.h"
#include "runtime/process/settings.h"
#include "store/path.h"

#include <errno.h>

/* A parked file is large, and its sum_max only a lower bound. Few runs are not worth that. */
enum { RUNS_BEFORE_PARKING = 8 };

static struct scratch lasting = {.source = &pages_source};
static const char *start_folder; /* Where a relative spool is, whatever the program does later. */
static const char *spool;        /* Null if memory ran out. */
static struct identity identity;
static uint64_t blocked_at_start; /* Signals. */

static struct holding holding;
static bool is_live;  /* Readers of the held file see the shards. */
static bool was_live; /* Until a flush gave the file back. */

static void report_failure(int error)
{
    log_error(error,
              "%s: cannot write to this spool: %m; make room or grant access there, or set "
              "ARCTALLY_DIR to another folder",
              spool ? spool : settings.directory);
}

static void locate_spool(void)
{
    spool = NULL;
    if (!origin_identity(&identity, &lasting))
        return;
    struct path_variables variables = {(uint64_t)identity.pid, identity.host, settings_variable};
    const char *path = path_expand(&lasting, settings.directory, &variables);
    if (path && *path != '/' && !start_folder)
        start_folder = path_absolute(&lasting, "");
    spool = path && *path == '/' ? path : PATH_JOIN(&lasting, start_folder, path);
}

/* A thread that is still busy with the old file keeps its memory. */
static bool drop_holding(bool is_alone)
{
    bool is_free = live_forget(is_alone);
    if (is_free)
        scratch_release(&holding.scratch);
    holding = (struct holding){spool, identity, .scratch.source = &pages_source};
    is_live = false;
    return is_free;
}

static struct dyn_record blank_record(enum ending ending, int detail)
{
    struct dyn_record record = {.build = holding.earlier.build, .identity = holding.identity};
    record.identity.written = origin_time();
    record.identity.ending = ending;
    record.identity.detail = detail;
    return record;
}

/* Without a ledger, the shards hold this run and those that it inherited, and nothing else does. */
static struct dyn_record shards_record(enum ending ending, int detail)
{
    struct dyn_record record = blank_record(ending, detail);
    record.summary.runs = count_add(holding.is_parked ? holding.parked.live.summary.runs : 0, 1);
    return record;
}

static int inherit(void)
{
    struct dyn_record record = shards_record(ENDING_UNKNOWN, 0);
    int error = live_resume(holding.names.held, &holding.parked, &record, &holding.scratch);
    if (error)
        return error;
    ledger_start_from((struct gcda_summary){.runs = -holding.parked.live.summary.runs});
    if (module_clock < holding.parked.parking.clock)
        module_clock = holding.parked.parking.clock;
    is_live = true;
    return 0;
}

static int open_file(void *may_inherit)
{
    int error = spool ? holding_acquire(&holding, *(bool *)may_inherit) : ENOMEM;
    if (!error && holding.is_parked)
        return inherit();
    if (!error && !holding.is_claimed)
        error = holding_write(&holding, &holding.earlier, DYN_CLAIMED, &holding.scratch);
    return error ? error : live_begin(holding.names.held, holding.id, holding.size);
}

static int commit(struct ledger *ledger, enum ending ending, int detail)
{
    struct dyn_record record = shards_record(ending, detail);
    if (ledger && !record_live(&record, &holding.earlier, ledger))
        return ENOMEM;
    return live_commit(&record, ledger ? &ledger->scratch : &holding.scratch);
}

/* After a failure the counts stay in memory, and a flush tries the spool again. */
static void go_live(struct ledger *ledger)
{
    int error = shelter_run(open_file, &(bool){!ledger && shard_sole()});
    if (holding.is_parked && error) {
        drop_holding(false); /* The file stays whole, under a name that no process will claim. */
        error = shelter_run(open_file, &(bool){false});
    }
    if (!error && !is_live && !live_move_shards(!ledger)) {
        error = commit(ledger, ENDING_UNKNOWN, 0);
        is_live = !error;
    }
    if (is_live)
        log_verbose("counting in %s", holding.names.held);
    else
        live_end();
    if (error)
        report_failure(error);
}

/* The backing refuses the first shard, since there is no file yet; go_live moves it. */
void spool_start(void)
{
    blocked_at_start = member.registry->lock.holder_mask;
    shards_start(&live_backing);
    spool_after_fork();
}

void spool_after_fork(void)
{
    locate_spool();
    holding.scratch = (struct scratch){0}; /* Another thread may have been changing it. */
    drop_holding(true);
    was_live = false;
    go_live(NULL);
}

struct sealing {
    struct ledger *ledger;
    enum ending ending;
    int detail;
};

static int seal(void *context)
{
    const struct sealing *sealing = context;
    int error = spool ? holding_acquire(&holding, false) : ENOMEM;
    if (error)
        return error;
    struct dyn_record record = blank_record(sealing->ending, sealing->detail);
    if (!record_finished(&record, &holding.earlier, sealing->ledger))
        return ENOMEM;
    return holding_write(&holding, &record, DYN_SEALED, &sealing->ledger->scratch);
}

static bool owes_anything(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        if (ledger_owes(ledger, &ledger->accounts[i]))
            return true;
    return false;
}

/* An exec may fail, and moving the shard of a running thread back into a file would lose counts. */
static bool must_stay_live(enum ending ending)
{
    size_t threads = 0;
    for (struct shard *shard = shards_first(); shard; shard = shard->next)
        threads += shard->mapped && shard_is_used(shard);
    return ending == ENDING_FLUSH || (ending == ENDING_EXEC && threads > 1);
}

static void give_back(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        ledger_mark_written(ledger, &ledger->accounts[i]);
    /* If this fails the file is whole all the same, and is only never used again. */
    spool_release(&holding.names, false);
    log_verbose("sealed the counts of %zu objects in %s", ledger->count, spool);
    was_live |= is_live;
    drop_holding(false);
}

bool spool_flush(struct ledger *ledger, enum ending ending, int detail)
{
    int error = 0;
    if (!is_live || !must_stay_live(ending)) {
        if (!ledger_find_owed(ledger))
            return false;
        if (!holding.is_claimed && !owes_anything(ledger))
            return true;
        error = shelter_run(seal, &(struct sealing){ledger, ending, detail});
        if (!error) {
            give_back(ledger);
            return true;
        }
    }
    /* A process that may no longer make files there can still finish the one it has. */
    if (is_live) {
        if (!ledger_mark_flushed(ledger))
            return false;
        error = commit(ledger, ending == ENDING_FLUSH ? ENDING_UNKNOWN : ending, detail);
    }
    if (error)
        report_failure(error);
    return true;
}

/* A path that is left open must be repaired before other runs are added to it. An exec leaves one,
 * since GCC takes it for a call that returns, and so does an exit from a signal handler. */
static bool closes_every_path(enum ending ending)
{
    bool may_be_in_handler = member.registry->lock.holder_mask & ~blocked_at_start;
    return (ending == ENDING_EXIT || ending == ENDING_UNLOAD) && !may_be_in_handler;
}

/* All counts must be in the shard, with no thread but this one adding to them. */
static bool may_park(const struct shard *shard, enum ending ending)
{
    return is_live && holding.earlier.summary.runs >= RUNS_BEFORE_PARKING &&
           closes_every_path(ending) && ledger_is_new() && !stock_object_count() && shard &&
           shard->mapped && (shard == shard_current() || !shard_is_used(shard)) &&
           shard_section_is_blank(&holding.scratch);
}

bool spool_park(enum ending ending, int detail)
{
    struct shard *shard = shard_sole();
    if (!may_park(shard, ending) || !values_forget_addresses())
        return false;
    struct dyn_parking parking = {.pool_used = shard->pool_used, .clock = module_clock};
    if (!live_leave_shard(shard))
        return false;

    /* If this fails the file has every count all the same, like a killed process's. */
    struct dyn_record record = shards_record(ending, detail);
    int error = live_park(&record, parking, &holding.scratch);
    live_forget(false); /* On a network disk, closing writes the pages back. */
    if (error)
        report_failure(error);
    else
        spool_release(&holding.names, true);
    log_verbose("parked the counters in %s", spool);
    /* What may still run belongs to this run, whose largest count is in the file. */
    ledger_start_from((struct gcda_summary){.runs = 1, .sum_max = INT64_MAX});
    was_live = true;
    drop_holding(false);
    return true;
}

bool spool_declare_inheritance(struct ledger *ledger)
{
    if (!holding.is_parked || !ledger_is_new())
        return true;
    const struct tally *tallies = parked_tallies(holding.inheritance, &ledger->scratch);
    if (tallies)
        ledger_inherit(ledger, tallies);
    return tallies != NULL;
}

void spool_update(struct ledger *ledger, bool may_reopen)
{
    int error = is_live ? commit(ledger, ENDING_UNKNOWN, 0) : 0;
    if (error)
        report_failure(error);
    if (!is_live && was_live && may_reopen && live_forget(false))
        go_live(ledger);
}

void spool_stop(void)
{
    drop_holding(true);
    scratch_release(&lasting);
}
