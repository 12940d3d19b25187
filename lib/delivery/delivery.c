/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/delivery.h"

#include "cli/memory.h"
#include "cli/parallel.h"
#include "delivery/apply.h"
#include "delivery/destination.h"
#include "delivery/gather.h"
#include "delivery/moved_build.h"
#include "delivery/orphan_receipts.h"

#include <errno.h>
#include <stdlib.h>

/* No errno value. The worker has a problem, which says more. */
enum { REFUSED = -1 };

struct worker;

/* The threads of one pass over the targets share this. */
struct pass {
    struct delivery *delivery;
    int (*visit)(struct worker *worker);
    _Atomic size_t next;
    _Atomic bool has_failed;
};

struct worker {
    struct pass *pass;
    size_t number; /* Of the target at hand. */
    bool may_write;
    struct scratch scratch;
    struct sum_memory memory;
    int error;
    char *problem;
};

static const struct target *target_of(const struct worker *worker)
{
    return &worker->pass->delivery->staging.targets[worker->number];
}

static int refuse(struct worker *worker, char *problem)
{
    free(worker->problem);
    worker->problem = problem;
    return REFUSED;
}

static int set_aside(struct gcda_file *file)
{
    const char *new_path;
    int error = replace_set_aside(&file->replacement, &new_path);
    if (!error)
        diag_warning("%s: corrupt at offset %zu: %s; moved to %s, and started again with the runs "
                     "of the inputs",
                     file->replacement.path, file->cursor.error_offset, file->cursor.error,
                     new_path);
    return error;
}

static int plan_file(struct gcda_file *file, void *context)
{
    struct worker *worker = context;
    struct delivery *delivery = worker->pass->delivery;
    const struct target *target = target_of(worker);
    if (gcda_file_is_damaged(file) && !delivery->policy->skip_corrupt)
        return refuse(worker,
                      xasprintf("%s: corrupt at offset %zu: %s; counts cannot be added to "
                                "it: remove it, or let --skip-corrupt move it aside",
                                target->path, file->cursor.error_offset, file->cursor.error));
    struct plan plan;
    int error = 0;
    if (!plan_make(&plan, &delivery->staging, target, file, &worker->memory))
        error = refuse(worker, xstrdup(plan.problem));
    plan.outcome.is_damaged = gcda_file_is_damaged(file);
    delivery->outcomes[worker->number] = plan.outcome;
    if (!error && worker->may_write && plan.outcome.is_written) {
        error = gcda_file_is_damaged(file) ? set_aside(file) : 0;
        error = error ? error : plan_apply(&plan, file);
    }
    plan_free(&plan);
    return error;
}

/* A file that libgcov or another merge is changing can look wrong, so it then gets a second look
 * under its lock. */
static int plan_target(struct worker *worker)
{
    const char *path = target_of(worker)->path;
    struct gcda_file file;
    gcda_file_peek(&file, path, &worker->scratch);
    int error = plan_file(&file, worker);
    if (error && !worker->pass->delivery->is_preview &&
        !gcda_file_update(path, &worker->scratch, plan_file, worker))
        return 0;
    return error;
}

static int write_target(struct worker *worker)
{
    const struct delivery *delivery = worker->pass->delivery;
    if (!delivery->outcomes[worker->number].is_written)
        return 0;
    if (delivery->verbose)
        diag_note("adding to %s", target_of(worker)->path);
    worker->may_write = true;
    return gcda_file_update(target_of(worker)->path, &worker->scratch, plan_file, worker);
}

static void *work(void *item)
{
    struct worker *worker = item;
    struct pass *pass = worker->pass;
    while (!pass->has_failed &&
           (worker->number = pass->next++) < pass->delivery->staging.target_count) {
        worker->error = pass->visit(worker);
        scratch_rewind(&worker->scratch, (struct scratch_mark){0});
        if (worker->error)
            pass->has_failed = true;
    }
    scratch_release(&worker->scratch);
    scratch_release(&worker->memory.lasting);
    scratch_release(&worker->memory.passing);
    return NULL;
}

/* The first target that fails gives the delivery its problem. */
static bool visit_targets(struct delivery *delivery, int (*visit)(struct worker *worker),
                          size_t threads)
{
    struct pass pass = {delivery, .visit = visit};
    struct worker *workers = xcalloc(threads, sizeof *workers), *failed = NULL;
    for (size_t i = 0; i < threads; i++)
        workers[i] = (struct worker){&pass, .scratch = heap_scratch(),
                                     .memory = {heap_scratch(), heap_scratch()}};
    run_in_parallel(work, workers, threads, sizeof *workers);
    for (struct worker *worker = workers; worker < workers + threads; worker++)
        if (worker->error && (!failed || worker->number < failed->number))
            failed = worker;
    if (failed)
        delivery->problem = failed->error == REFUSED
                                ? xstrdup(failed->problem)
                                : destination_describe(target_of(failed)->path, failed->error);
    for (size_t i = 0; i < threads; i++)
        free(workers[i].problem);
    free(workers);
    return !failed;
}

/* A thread's memory grows with the number of runs, so many runs get few threads. */
static size_t count_threads(const struct delivery *delivery, size_t wanted)
{
    enum { RUNS_IN_ALL_THREADS = 8192 };
    size_t most = RUNS_IN_ALL_THREADS / (delivery->staging.sources_by_run.count + 1);
    size_t threads = delivery->policy->threads ? delivery->policy->threads
                     : wanted < most           ? wanted
                                               : most;
    if (threads > delivery->staging.target_count)
        threads = delivery->staging.target_count;
    return threads ? threads : 1;
}

static void count_outcomes(struct delivery *delivery)
{
    delivery->gaining = delivery->missing = delivery->replaced = delivery->restamped =
        delivery->damaged = 0;
    for (size_t i = 0; i < delivery->staging.target_count; i++) {
        const struct plan_outcome *outcome = &delivery->outcomes[i];
        const char *path = delivery->staging.targets[i].path;
        if (outcome->gains_runs && !delivery->gaining++)
            delivery->first_gaining = path;
        if (outcome->is_missing && !delivery->missing++)
            delivery->first_missing = path;
        delivery->damaged += outcome->is_damaged;
        delivery->replaced += outcome->is_replaced;
        delivery->restamped += outcome->is_restamped;
        if (outcome->has_stale)
            input_stats_note_stale(&delivery->stats, path);
    }
}

static void count_fates(struct delivery *delivery)
{
    size_t *files = delivery->stats.files;
    files[FATE_DELIVERED] = 0;
    for (size_t i = 0; i < delivery->staging.source_count; i++) {
        const struct source *source = &delivery->staging.sources[i];
        if (source->kind == SOURCE_INPUT)
            files[source->is_added     ? FATE_MERGED
                  : source->has_news   ? FATE_COPY
                  : source->is_current ? FATE_DELIVERED
                                       : FATE_STALE]++;
    }
}

bool delivery_plan(struct delivery *delivery)
{
    char *base = destination_resolve(".");
    struct policy policy = *delivery->policy;
    policy.renaming.base = base;
    delivery->staging = staging_start();
    struct gathering gathering = {
        .load = {.policy = &policy,
                 .operands = delivery->operands,
                 .show_progress = delivery->show_progress,
                 .verbose = delivery->verbose,
                 .is_silent = delivery->is_preview},
        .staging = &delivery->staging,
        .object_limit = delivery->object_limit,
    };
    gather_inputs(&gathering);
    input_stats_add(&delivery->stats, &gathering.load.stats);
    delivery->old_temporaries = gathering.old_temporaries;
    delivery->found_build_files = gathering.found_build_files;
    delivery->problem = gathering.problem;
    load_free(&gathering.load);
    free(base);

    delivery->outcomes = xcalloc(delivery->staging.target_count, sizeof *delivery->outcomes);
    if (delivery->problem ||
        !visit_targets(delivery, plan_target, count_threads(delivery, policy_threads(&policy))))
        return false;
    count_outcomes(delivery);
    count_fates(delivery);
    return true;
}

char *delivery_find_obstacle(const struct delivery *delivery)
{
    char *obstacle = NULL;
    const struct renaming *renaming = &delivery->policy->renaming;
    for (size_t i = 0; !obstacle && i < delivery->staging.target_count; i++) {
        const char *path = delivery->staging.targets[i].path;
        if (!delivery->outcomes[i].is_written)
            continue;
        obstacle = destination_find_obstacle(path, INPUT_GCDA, NULL);
        if (!obstacle && !delivery->stats.remapped && !renaming->strip)
            obstacle = moved_build_find(path, delivery->operands);
    }
    return obstacle;
}

bool delivery_write(struct delivery *delivery)
{
    /* Also the files that need no change: a merge that was killed may have written them. */
    struct folder_set folders = {0};
    for (size_t i = 0; i < delivery->staging.target_count; i++)
        folder_set_add(&folders, delivery->staging.targets[i].path);

    bool done = visit_targets(delivery, write_target, count_threads(delivery, WRITING_THREADS));
    if (!done)
        diag_error("%s", delivery->problem);
    done = done && folder_set_sync(&folders);
    for (size_t i = 0; done && i < folders.names.count; i++)
        remove_orphan_receipts(folders.names.items[i]);
    for (size_t i = 0; done && i < delivery->old_temporaries.count; i++)
        file_remove(delivery->old_temporaries.items[i]);
    folder_set_free(&folders);
    count_outcomes(delivery);
    return done;
}

void delivery_free(struct delivery *delivery)
{
    input_stats_free(&delivery->stats);
    staging_free(&delivery->staging);
    words_free(&delivery->old_temporaries);
    free(delivery->outcomes);
    free(delivery->problem);
}
