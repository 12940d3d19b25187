/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/deliver/direct.h"

#include "runtime/deliver/gcda_flush.h"
#include "runtime/deliver/sweep.h"
#include "runtime/live/cells.h"
#include "runtime/live/guest.h"
#include "runtime/live/rescue.h"
#include "runtime/modules/sections.h"
#include "runtime/os/limits.h"
#include "runtime/stock/objects.h"

#include <errno.h>
#include <string.h>

/* The scratch that a new reading would not overwrite. */
static struct scratch *workspace(struct run *run)
{
    return run->ledger.accounts ? &run->ledger.scratch : ledger_spare(&run->ledger);
}

struct making {
    struct direct *direct;
    bool with_placeholders;
};

static int make_file(void *context)
{
    const struct making *making = context;
    struct direct *direct = making->direct;
    struct run *run = direct->destination.run;
    struct scratch *scratch = workspace(run);
    targets_watch(&direct->first_targets, run,
                  making->with_placeholders ? &direct->made_folders : NULL, scratch);
    int error = leftover_file_create(&direct->file, &direct->first_targets, scratch);
    if (!error)
        error = live_map_shards(&run->live, !run->ledger.accounts);
    if (!error)
        error =
            leftover_file_commit(&direct->file, &direct->first_targets, ENDING_UNKNOWN, 0, scratch);
    if (error)
        leftover_file_discard(&direct->file, scratch);
    else
        live_stow(&run->live);
    return error;
}

/* A failure is silent: the run is then as safe as it would be with libgcov. */
static void open_direct(struct destination *destination, enum opening opening)
{
    struct direct *direct = (struct direct *)destination;
    struct run *run = destination->run;
    struct targets *targets = &direct->first_targets;
    direct->file = (struct leftover_file){run, &run->live, false};
    scratch_clear(&destination->scratch);
    if (!module_object_count() || !targets_name(targets, run, &destination->scratch)) {
        *targets = (struct targets){0};
        return;
    }
    if (run_is_in_parents_shard(run))
        return;
    if (opening != OPEN_AGAIN && sweep_leftovers(run, &targets->leftovers, SWEEP_AT_START,
                                                 workspace(run)) == SWEEP_LEFT_TOO_MANY)
        return;
    /* Most children only exec, and where no hook sees that, their own would never be filled. */
    struct making making = {direct, opening == OPEN_AT_START || !targets->are_per_process};
    direct->has_first_record = !run_despite_limits(make_file, &making);
    if (direct->has_first_record)
        log_verbose("counting in %s", run->live.path);
}

/* After chroot the paths lead to other files than a taker will see, so the witnesses stay. */
static void renew_witnesses(struct direct *direct, struct targets *targets)
{
    struct run *run = direct->destination.run;
    const struct targets *first = &direct->first_targets;
    if (live_has_name(&run->live)) {
        targets_watch(targets, run, &direct->made_folders, &run->ledger.scratch);
    } else if (targets_agree(first, targets)) {
        for (size_t i = 0; i < first->count; i++)
            targets->each[i] = first->each[i];
    }
}

static int commit(struct direct *direct, struct targets *targets, enum ending ending, int detail)
{
    renew_witnesses(direct, targets);
    int error = leftover_file_commit(&direct->file, targets, ending, detail,
                                     &direct->destination.run->ledger.scratch);
    direct->has_first_record = direct->has_first_record && error;
    return error;
}

/* Tells a taker to deliver nothing, or takes that back. It needs no descriptor and no rights. */
static bool set_void(struct live_file *live, bool is_void)
{
    bool is_possible = live_can_share(live);
    if (is_possible)
        live->shared->is_void = is_void;
    return is_possible;
}

static void abandon_file(struct direct *direct)
{
    struct run *run = direct->destination.run;
    set_void(&run->live, true);
    leftover_file_discard(&direct->file, &run->ledger.scratch);
}

/* A file whose record cannot be written would bring back counts that a reset has dropped. */
static void update_direct(struct destination *destination)
{
    struct direct *direct = (struct direct *)destination;
    struct targets targets;
    if (!targets_name(&targets, destination->run, &destination->run->ledger.scratch) ||
        commit(direct, &targets, ENDING_UNKNOWN, 0))
        abandon_file(direct);
}

struct delivery {
    struct direct *direct;
    const struct flush_cause *cause;
    struct targets targets;
    struct gcda_flush flush;
    bool is_last;
    bool is_shared;     /* Forked children count on in the file, so it must outlast this process. */
    bool has_withdrawn; /* This is a guest that delivers its own counts. */
    bool has_moved;     /* The program has changed GCOV_PREFIX, or its working folder. */
};

static int add_with_journal(struct delivery *delivery)
{
    struct direct *direct = delivery->direct;
    if (delivery->flush.stage == STAGE_COMPLETE && direct->has_first_record && !delivery->has_moved)
        return gcda_flush_with_journal(&delivery->flush, direct->first_targets.count);
    int error = commit(direct, &delivery->targets, ENDING_UNKNOWN, 0);
    return error ? error : gcda_flush_with_journal(&delivery->flush, delivery->targets.count);
}

/* If the file cannot note what is added, it must stop counting as a leftover first. It may go on as
 * one if nothing could be added after all. */
static void add_to_gcda_files(struct delivery *delivery)
{
    struct gcda_flush *flush = &delivery->flush;
    struct live_file *live = &flush->run->live;
    if (!live_state_is_own_run(live->state)) {
        gcda_flush_without_journal(flush);
        return;
    }
    int error = add_with_journal(delivery);
    if (!error)
        return;
    if (delivery->is_shared) {
        flush->error = error;
        flush->failed_path = delivery->targets.each[0].path;
        return;
    }
    if (!set_void(live, true))
        abandon_file(delivery->direct);
    gcda_flush_without_journal(flush);
    if (flush->written || !set_void(live, false))
        abandon_file(delivery->direct);
}

/* Counts that could not be added stay in the live file, which can be taken once the process has
 * ended. After a lock has failed they get a file of their own, which a merge can take at once. */
static void keep_undelivered(struct delivery *delivery)
{
    struct run *run = delivery->flush.run;
    const char *kept_in = NULL;
    bool has_file = live_state_is_own_run(run->live.state);
    if (delivery->has_withdrawn && !delivery->flush.written) {
        run_return_to_file(run, false);
        kept_in = run->live.path;
    } else if (has_file && delivery->is_last) {
        int error = commit(delivery->direct, &delivery->targets, delivery->cause->ending,
                           delivery->cause->detail);
        kept_in = !error || run_is_all_in_file(run) ? run->live.path : NULL;
    } else if (delivery->flush.has_met_lock) {
        if (leftover_file_hand_over(run, &delivery->targets, delivery->cause, &kept_in))
            kept_in = NULL;
        else if (has_file)
            update_direct(&delivery->direct->destination);
    }
    gcda_flush_report(&delivery->flush, kept_in);
}

/* Gives up the lock, so that whichever process is the last to end can take the file. What is in it
 * counts as written from now on. */
static void leave_to_children(struct run *run)
{
    struct ledger *ledger = &run->ledger;
    for (size_t i = 0; i < ledger->count; i++)
        ledger_mark_written(ledger, &ledger->accounts[i]);
    for (struct shard *shard = shards_newest(&run->shards); shard; shard = shard->next)
        if (shard->memory == SHARD_IN_FILE && !shard_is_busy(&run->shards, shard))
            shard_detach(&run->shards, shard);
    live_release(&run->live);
    if (run_read_counters(run))
        ledger_reset(ledger);
}

/* Placeholders that no run will fill are taken back, unless a leftover may need them as witnesses.
 */
static void sweep_at_end(struct direct *direct, const struct leftover_names *names, bool has_moved)
{
    struct run *run = direct->destination.run;
    struct scratch *scratch = ledger_spare(&run->ledger);
    if (sweep_leftovers(run, names, SWEEP_AT_END, scratch) == SWEEP_LEFT_NONE && has_moved)
        targets_take_back(&direct->first_targets, direct->made_folders, scratch);
}

static void finish(struct delivery *delivery)
{
    struct direct *direct = delivery->direct;
    struct run *run = delivery->flush.run;
    if (delivery->flush.error || (delivery->is_shared && delivery->cause->ending == ENDING_EXEC))
        return;
    /* The names change with the user, too. They lie in the ledger's scratch, and so go first. */
    const struct leftover_names *first = &direct->first_targets.leftovers;
    if (!delivery->has_withdrawn &&
        (!first->first || strcmp(first->first, delivery->targets.leftovers.first) != 0))
        sweep_at_end(direct, &delivery->targets.leftovers, false);
    if (run->live.state == LIVE_GUEST)
        guest_end(&run->live);
    else if (delivery->is_shared)
        leave_to_children(run);
    else
        leftover_file_discard(&direct->file, &run->ledger.scratch);
    if (first->first)
        sweep_at_end(direct, first, delivery->has_moved);
}

/* A guest that may write the .gcda files does so, as libgcov would, since its host may have ended
 * long ago. True if this process has nothing to add. */
static bool flush_as_guest(struct delivery *delivery)
{
    struct direct *direct = delivery->direct;
    struct run *run = direct->destination.run;
    delivery->has_withdrawn =
        targets_are_writable(&direct->first_targets, ledger_spare(&run->ledger)) &&
        run_withdraw_from_file(run);
    if (delivery->has_withdrawn || !run_flush_as_guest(run, delivery->is_last))
        return false;
    if (delivery->is_last && direct->first_targets.count)
        sweep_at_end(direct, &direct->first_targets.leftovers, false);
    return true;
}

/* A process that has given up its rights and closed its descriptors can keep no journal. If the
 * file must go on, the process can still be a guest in it. */
static void consider_being_guest(struct direct *direct, bool must_go_on)
{
    struct run *run = direct->destination.run;
    if (run->live.state == LIVE_COUNTING && must_go_on && !run->ledger.accounts &&
        !live_is_in_reach(&run->live)) {
        guest_begin_in_own_file(&run->live);
        ledger_restart(&run->ledger, RUN_ALREADY_COUNTED);
    }
}

static void report_no_memory(struct run *run, bool is_last)
{
    if (is_last && run_is_all_in_file(run))
        log_warning(ENOMEM,
                    "cannot gather the counts: %m; they are kept in %s, and the next run or "
                    "arctally-merge adds them",
                    run->live.path);
    else
        run_report_no_memory();
}

static void flush_direct(struct destination *destination, const struct flush_cause *cause)
{
    struct direct *direct = (struct direct *)destination;
    struct run *run = destination->run;
    struct live_file *live = &run->live;
    struct delivery delivery = {direct, cause, .is_last = cause->ending != ENDING_FLUSH};
    bool is_whole = live_check(live);
    bool has_children = cause->has_unseen_child || live_has_had_guests(live);
    if (!module_object_count() && !stock_object_count())
        return;
    consider_being_guest(direct, !delivery.is_last || has_children);
    if (live->state == LIVE_GUEST && flush_as_guest(&delivery))
        return;
    if (!run_read_counters(run) || !ledger_find_unwritten(&run->ledger) ||
        !targets_name(&delivery.targets, run, &run->ledger.scratch)) {
        if (delivery.has_withdrawn)
            run_return_to_file(run, false);
        else
            report_no_memory(run, delivery.is_last);
        return;
    }
    bool had_file = live_state_is_own_run(live->state);
    if (!is_whole)
        abandon_file(direct);

    delivery.is_shared = had_file && is_whole && has_children;
    delivery.has_moved =
        direct->first_targets.count && !targets_agree(&direct->first_targets, &delivery.targets);
    bool is_complete = delivery.is_last && !delivery.is_shared;
    delivery.flush = (struct gcda_flush){.run = run,
                                         .targets = &delivery.targets,
                                         .stage = is_complete ? STAGE_COMPLETE : STAGE_FLUSHED};
    add_to_gcda_files(&delivery);
    if (delivery.flush.error)
        keep_undelivered(&delivery);
    else if (delivery.has_withdrawn)
        run_return_to_file(run, true);
    if (delivery.is_last) {
        finish(&delivery);
    } else if (had_file && (live->state == LIVE_ABSENT || live_is_removed(live))) {
        abandon_file(direct);
        open_direct(destination, OPEN_AGAIN);
    }
}

static void give_to_user(struct destination *destination, uid_t user)
{
    struct direct *direct = (struct direct *)destination;
    targets_give_to_user(&direct->first_targets, direct->made_folders, user,
                         ledger_spare(&destination->run->ledger));
    direct->made_folders = NULL;
}

const struct destination_calls direct_calls = {open_direct, flush_direct, update_direct,
                                               give_to_user, NULL};
