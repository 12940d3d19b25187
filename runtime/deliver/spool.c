/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Sealing never changes the mapped file: a small new one with the same id takes its name. Threads
 * that are still running count on in the old one, so no count is lost or torn on the way.
 *
 * That means deriving the counts, which is most of a short run's cost. So once a file has served
 * several runs, a process with one thread parks it instead, and the next counts on in place. */
#include "runtime/deliver/spool.h"

#include "runtime/count/reading.h"
#include "runtime/ledger/record.h"
#include "runtime/live/cells.h"
#include "runtime/live/commit.h"
#include "runtime/live/label_area.h"
#include "runtime/live/parked.h"
#include "runtime/live/rescue.h"
#include "runtime/modules/sections.h"
#include "runtime/os/limits.h"
#include "runtime/os/variables.h"
#include "store/file.h"
#include "store/path.h"

#include <errno.h>
#include <fcntl.h>

/* A parked file is large, and its sum_max only a lower bound. Few runs are not worth that. */
enum { RUNS_BEFORE_PARKING = 8 };

static void report_failure(const struct spool *spool, int error)
{
    log_error(error,
              "%s: cannot write to this spool: %m; make room or grant access there, or set "
              "ARCTALLY_DIR to another folder",
              spool->folder ? spool->folder : spool->destination.run->settings.spool);
}

static void locate_folder(struct spool *spool)
{
    struct run *run = spool->destination.run;
    struct path_variables variables = {(uint64_t)run->identity.pid, run->identity.host,
                                       variable_value};
    const char *path = path_expand(&run->lasting, run->settings.spool, &variables);
    if (path && *path != '/' && !spool->start_folder)
        spool->start_folder = path_absolute(&run->lasting, "");
    spool->folder =
        path && *path == '/' ? path : PATH_JOIN(&run->lasting, spool->start_folder, path);
}

static void forget_file(struct spool *spool)
{
    struct destination *destination = &spool->destination;
    live_release(&destination->run->live);
    destination->run->inheritance = (struct span){0};
    scratch_clear(&destination->scratch);
    spool->file = (struct claimed_file){
        .run = destination->run, .spool = spool->folder, .scratch = &destination->scratch};
}

/* A file has the start of its first run. */
static struct dyn_record blank_record(const struct spool *spool, enum ending ending, int detail)
{
    const struct run *run = spool->destination.run;
    struct dyn_record record = {.build = run->build,
                                .identity = run_identity_at(run, ending, detail)};
    record.identity.started = spool->file.earlier.identity.started;
    return record;
}

/* Before any reading, the shards hold this run and those that it inherited, and nothing else does.
 */
static struct dyn_record shards_record(const struct spool *spool, enum ending ending, int detail)
{
    struct dyn_record record = blank_record(spool, ending, detail);
    record.summary.runs = 1 - spool->destination.run->ledger.first_summary.runs;
    return record;
}

static int commit(struct spool *spool, enum ending ending, int detail)
{
    struct run *run = spool->destination.run;
    struct ledger *ledger = &run->ledger;
    struct scratch *scratch = ledger->accounts ? &ledger->scratch : spool->file.scratch;
    struct dyn_record record = shards_record(spool, ending, detail);
    if (ledger->accounts) {
        const struct tally *unmapped = shards_read_unmapped(&run->shards, scratch);
        if (!unmapped || !record_unwritten(&record, &spool->file.earlier, ledger, unmapped))
            return ENOMEM;
    }
    int labels_error = live_save_labels(&run->live, run->labels.log);
    record.labels_offset = run->live.labels.offset;
    int error = live_commit(&run->live, (struct commitment){&record, 0, NULL}, scratch);
    if (!error)
        spool->labels_offset = record.labels_offset;
    return error ? error : labels_error;
}

/* Returns whether the log has grown. Only a new label starts one. A guest has no file to keep it
 * in.
 */
static bool extend_log(struct run *run, enum cut_cause cause)
{
    if ((cause != CUT_FOR_LABEL && !run->labels.log.size) || run->live.state == LIVE_GUEST)
        return false;
    bool is_cut = labels_cut(&run->labels, &run->shards, cause, ledger_spare(&run->ledger));
    if (!is_cut)
        log_error(ENOMEM,
                  "cannot tell the labels' counts apart: %m; raise the limit with ulimit -v");
    return is_cut;
}

static int hold_file(struct spool *spool)
{
    const struct claimed_file *file = &spool->file;
    int fd = file_open(file->names.held, O_RDWR | O_NOFOLLOW);
    return fd < 0 ? -fd
                  : live_hold(&file->run->live, fd, file->names.held, file->id, file->size,
                              parked_record_size(&file->run->identity));
}

/* Nothing is counted between the mapping and the record that unseals it. */
static int inherit(struct spool *spool)
{
    struct run *run = spool->destination.run;
    const struct dyn *parked = &spool->file.parked;
    struct shard *shard = parked_candidate(&run->shards);
    run->live.next_area = parked->live_offset == run->live.areas[0].offset;
    ledger_restart(&run->ledger, (struct gcda_summary){.runs = -parked->live.summary.runs});
    struct span inheritance = {0};
    int error = live_map_parked(&run->live, shard, parked->parking.pool_used);
    if (!error)
        error = parked_check_seal(&run->live, &parked->parking, &inheritance, spool->file.scratch);
    if (error == EBADMSG)
        claimed_file_report_damage(&spool->file);
    if (!error)
        error = commit(spool, ENDING_UNKNOWN, 0);
    if (error) {
        ledger_restart(&run->ledger, (struct gcda_summary){0});
        if (shard->memory != SHARD_PRIVATE && !shard_detach(&run->shards, shard))
            shard->memory = SHARD_OF_PARENT;
        return error;
    }
    run->inheritance = inheritance;
    if (module_clock < parked->parking.clock)
        module_clock = parked->parking.clock;
    return 0;
}

static int map_afresh(struct spool *spool)
{
    struct run *run = spool->destination.run;
    int error = live_mark_claimed(&run->live);
    if (!error && live_map_shards(&run->live, !run->ledger.accounts)) {
        live_release(&run->live); /* The warning has been given. */
        return 0;
    }
    extend_log(run, CUT_FOR_FLUSH); /* The shards are in other cells now. */
    return error ? error : commit(spool, ENDING_UNKNOWN, 0);
}

struct opener {
    struct spool *spool;
    bool may_inherit;
    bool must_rewrite; /* The file under the claimed name is gone, or torn. */
};

static int open_file(void *context)
{
    const struct opener *opener = context;
    struct spool *spool = opener->spool;
    struct claimed_file *file = &spool->file;
    struct live_file *live = &file->run->live;
    int error = claimed_file_acquire(file, opener->may_inherit);
    if (!error && (!file->exists || opener->must_rewrite))
        error =
            claimed_file_write(file, &file->earlier, DYN_CLAIMED, ledger_spare(&file->run->ledger));
    if (error)
        return error;
    live_release(live);
    error = hold_file(spool);
    if (!error)
        error = file->was_parked && opener->may_inherit ? inherit(spool) : map_afresh(spool);
    if (error)
        live_release(live);
    else if (live->state != LIVE_ABSENT)
        live_stow(live);
    return error;
}

/* After a failure the counts stay in memory, and a flush tries the spool again. */
static void open_spool(struct destination *destination, enum opening opening)
{
    struct spool *spool = (struct spool *)destination;
    struct run *run = destination->run;
    if (opening != OPEN_AGAIN)
        locate_folder(spool);
    if (opening != OPEN_AGAIN || !spool->file.is_ready)
        forget_file(spool);
    if (run_is_in_parents_shard(run))
        return;
    bool may_inherit = opening != OPEN_AGAIN && parked_candidate(&run->shards);
    int error =
        run_despite_limits(open_file, &(struct opener){spool, may_inherit, spool->file.exists});
    if (error && may_inherit && spool->file.was_parked) {
        forget_file(spool); /* The file stays whole, under a name that no process will claim. */
        error = run_despite_limits(open_file, &(struct opener){spool, false, false});
    }
    if (run->live.state == LIVE_COUNTING)
        log_verbose("counting in %s", run->live.path);
    if (error && opening != OPEN_OR_BE_GUEST)
        report_failure(spool, error);
}

static void update_spool(struct destination *destination)
{
    struct spool *spool = (struct spool *)destination;
    int error = commit(spool, ENDING_UNKNOWN, 0);
    if (error)
        report_failure(spool, error);
}

static void cut_spool(struct destination *destination, enum cut_cause cause)
{
    struct spool *spool = (struct spool *)destination;
    struct run *run = destination->run;
    if (!extend_log(run, cause) || !live_state_is_own_run(run->live.state))
        return;
    int error = live_save_labels(&run->live, run->labels.log);
    if (!error && run->live.labels.offset != spool->labels_offset)
        error = commit(spool, ENDING_UNKNOWN, 0);
    if (error && error != ENOENT && error != ESTALE) /* A flush makes a removed file again. */
        report_failure(spool, error);
}

/* A path that is left open must be repaired before other runs are added to it. An exec leaves one,
 * since GCC takes it for a call that returns, and so does an exit from a signal handler. */
static bool closes_every_path(const struct run *run, enum ending ending)
{
    return (ending == ENDING_EXIT || ending == ENDING_UNLOAD) &&
           !registry_may_be_in_handler(run->shards.registry);
}

/* The short way to end, with no reading: leaves the counters in the file for the next process. */
static bool park(struct spool *spool, const struct flush_cause *cause)
{
    struct run *run = spool->destination.run;
    struct dyn_parking parking = {.clock = module_clock};
    if (spool->file.earlier.summary.runs < RUNS_BEFORE_PARKING || run->ledger.accounts ||
        run->labels.log.size || cause->has_unseen_child || !closes_every_path(run, cause->ending) ||
        !run_is_all_in_file(run) || !live_leave_shard(&run->live, &parking, spool->file.scratch))
        return false;

    /* If this fails the file has every count all the same, like a killed process's. */
    struct dyn_record record = shards_record(spool, cause->ending, cause->detail);
    int error =
        live_commit(&run->live, (struct commitment){&record, 0, &parking}, spool->file.scratch);
    live_release(&run->live); /* On a network disk, closing writes the pages back. */
    if (!error && !spool_release(&spool->file.names, true))
        log_verbose("parked the counters in %s", spool->folder);
    ledger_restart(&run->ledger, RUN_ALREADY_COUNTED);
    forget_file(spool);
    return true;
}

struct sealing {
    struct spool *spool;
    const struct flush_cause *cause;
};

static int write_sealed(void *context)
{
    const struct sealing *sealing = context;
    struct claimed_file *file = &sealing->spool->file;
    struct ledger *ledger = &file->run->ledger;
    int error = claimed_file_acquire(file, false);
    if (error)
        return error;
    struct dyn_record record =
        blank_record(sealing->spool, sealing->cause->ending, sealing->cause->detail);
    record.labels = file->run->labels.log;
    return record_finished(&record, &file->earlier, ledger)
               ? claimed_file_write(file, &record, DYN_SEALED, &ledger->scratch)
               : ENOMEM;
}

static bool owes_anything(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        if (ledger_has_unwritten(ledger, &ledger->accounts[i]))
            return true;
    return false;
}

static int seal(struct spool *spool, const struct flush_cause *cause)
{
    struct ledger *ledger = &spool->destination.run->ledger;
    if (!ledger_find_unwritten(ledger))
        return ENOMEM;
    if (!spool->file.exists && !owes_anything(ledger))
        return 0;
    int error = run_despite_limits(write_sealed, &(struct sealing){spool, cause});
    if (error)
        return error;
    for (size_t i = 0; i < ledger->count; i++)
        ledger_mark_written(ledger, &ledger->accounts[i]);
    /* If this fails the file is whole all the same, and is only never used again. Nor is one with a
     * log, which tells of one process. */
    if (!spool->destination.run->labels.log.size)
        spool_release(&spool->file.names, false);
    run_restart_labels(spool->destination.run);
    log_verbose("sealed the counts of %zu objects in %s", ledger->count, spool->folder);
    forget_file(spool);
    return 0;
}

/* Sealing would cut off the children that count in the file. And an exec may fail, after which the
 * shard of a running thread could not move back into a file. */
static bool must_stay_live(struct run *run, const struct flush_cause *cause)
{
    bool has_busy_shard = false;
    const struct shard *shard = cause->ending == ENDING_EXEC ? shards_newest(&run->shards) : NULL;
    for (; shard && !has_busy_shard; shard = shard->next)
        has_busy_shard = shard->memory == SHARD_IN_FILE && shard_is_busy(&run->shards, shard);
    return cause->ending == ENDING_FLUSH || has_busy_shard || cause->has_unseen_child ||
           live_has_had_guests(&run->live);
}

/* Returns whether the file can be left as it is. If not, it is made again where it can be. */
static bool keep_live(struct spool *spool, const struct flush_cause *cause, bool is_whole)
{
    struct run *run = spool->destination.run;
    if (!live_state_is_own_run(run->live.state) || !must_stay_live(run, cause))
        return false;
    bool has_guests = is_whole && (cause->has_unseen_child || live_has_had_guests(&run->live));
    if ((run->live.state == LIVE_COUNTING || has_guests) && !live_is_removed(&run->live))
        return true;
    if (cause->ending == ENDING_FLUSH)
        open_spool(&spool->destination, OPEN_AGAIN);
    return cause->ending == ENDING_FLUSH && run->live.state == LIVE_COUNTING;
}

static void flush_spool(struct destination *destination, const struct flush_cause *cause)
{
    struct spool *spool = (struct spool *)destination;
    struct run *run = destination->run;
    bool is_last = cause->ending != ENDING_FLUSH, is_whole = live_check(&run->live);
    if (run->live.state == LIVE_GUEST ? run_flush_as_guest(run, is_last) : park(spool, cause))
        return;
    extend_log(run, CUT_FOR_FLUSH);
    if (!run_read_counters(run)) {
        if (!run_is_all_in_file(run))
            run_report_no_memory();
        return;
    }
    bool stays_live = keep_live(spool, cause, is_whole);
    int error = stays_live ? 0 : seal(spool, cause);

    /* A process that may no longer make files there can still finish the one that it has. */
    if ((stays_live || error) && live_state_is_own_run(run->live.state)) {
        int commit_error =
            ledger_mark_flushed(&run->ledger)
                ? commit(spool, is_last ? cause->ending : ENDING_UNKNOWN, cause->detail)
                : ENOMEM;
        if (run->live.state == LIVE_COUNTING)
            error = commit_error && !run_is_all_in_file(run) ? commit_error : 0;
    }
    if (error)
        report_failure(spool, error);
}

const struct destination_calls spool_calls = {open_spool, flush_spool, update_spool, NULL,
                                              cut_spool};
