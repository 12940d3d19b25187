/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/reduce.h"

#include "cli/memory.h"
#include "merging/output.h"
#include "merging/portable.h"
#include "mpi/compaction_watch.h"
#include "mpi/duplicates.h"
#include "mpi/labels.h"
#include "mpi/message.h"
#include "profile/label_share.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* Four are enough unless the inputs keep changing. */
enum { MOST_ROUNDS = 8 };

/* What rank 0 finds after a round. For the three in the middle, it sends orders for another. */
enum verdict {
    VERDICT_DONE,
    VERDICT_BUILDS, /* Some objects are of older builds. */
    VERDICT_COPIES, /* Some files repeat others. */
    VERDICT_GCDA,   /* Some .gcda files may hold runs of the other inputs. */
    VERDICT_FAILED, /* After a message. */
};

struct reduction {
    struct world world;
    const struct share *shares;
    struct load load;
    bool names_files, knows_builds, is_garbled;
    struct seen_runs runs_of_sum;
    struct index left_out; /* The ids of files that another rank takes. */

    struct scratch scratch; /* For one round. */
    struct writer claims;
    pthread_mutex_t lock; /* Of the claims. */
};

static void begin(void *context)
{
    struct reduction *reduction = context;
    reduction->claims = (struct writer){.scratch = &reduction->scratch};
}

static bool wants(void *context, const struct walk_entry *entry)
{
    const struct reduction *reduction = context;
    size_t operand = (size_t)(entry->operand - reduction->load.operands->items);
    bool is_wanted = share_includes(reduction->shares[operand], entry);
    if (is_wanted && reduction->names_files)
        diag_note("reading %s on rank %u", entry->path, reduction->world.rank);
    return is_wanted;
}

static enum fate pass_over_copy(void *context, const struct walk_entry *entry,
                                const struct contents *contents, struct scratch *scratch,
                                struct fault *fault)
{
    (void)entry, (void)scratch, (void)fault;
    const struct reduction *reduction = context;
    struct index_search search = index_search(&reduction->left_out, contents->id);
    return index_next(&search) ? FATE_COPY : FATE_MERGED;
}

static void take(void *context, const struct contents *contents)
{
    struct reduction *reduction = context;
    pthread_mutex_lock(&reduction->lock);
    duplicates_list_file(&reduction->claims, reduction->world.rank, contents);
    pthread_mutex_unlock(&reduction->lock);
}

/* A path alone does not find a file on some node's own disk. */
static void name_node(struct reduction *reduction)
{
    struct utsname own = {0};
    uname(&own);
    struct span name = {(const uint8_t *)own.nodename, strlen(own.nodename) + 1};
    if (!strcmp((const char *)world_announce(name, &reduction->scratch).bytes, own.nodename))
        return;
    const struct input_stats *stats = &reduction->load.stats;
    for (size_t i = 0; i < stats->files[FATE_SKIPPED]; i++) {
        struct fault *fault = &stats->skipped[i].fault;
        char *cause = fault->cause;
        fault->cause = xasprintf("%s (on %s)", cause, own.nodename);
        free(cause);
    }
}

static void receive_sum(struct reduction *reduction, unsigned child)
{
    struct scratch scratch = heap_scratch();
    struct cursor cursor = cursor_over(world_receive(child, &scratch));
    struct span claims = cursor_blob(&cursor);
    writer_bytes(&reduction->claims, claims.bytes, claims.size);
    message_add_stats(&cursor, &reduction->load.stats);
    message_add_profile(&cursor, &reduction->load.builds);
    message_add_profile(&cursor, &reduction->load.profile);
    if (cursor.error) {
        diag_error("the sum of rank %u cannot be read (%s), so nothing was written; run one "
                   "release of arctally on all nodes",
                   child, cursor.error);
        reduction->is_garbled = true;
    }
    scratch_release(&scratch);
}

static void send_sum(struct reduction *reduction)
{
    struct writer message = {.scratch = &reduction->scratch};
    writer_blob(&message, writer_span(&reduction->claims));
    message_write_stats(&message, &reduction->load.stats);
    message_write_profile(&message, &reduction->load.builds);
    message_write_profile(&message, &reduction->load.profile);
    world_send(world_parent(reduction->world), writer_span(&message));
}

static bool has_gcda_files(const struct profile *profile)
{
    for (size_t i = 0; i < profile->row_count; i++)
        if (!profile->rows[i].id)
            return true;
    return false;
}

/* Stale files must be out before copies are chosen. */
static enum verdict judge(struct reduction *reduction, struct writer *orders)
{
    struct load *load = &reduction->load;
    profile_settle(&load->profile);
    if (reduction->world.size == 1)
        return VERDICT_DONE;
    if (!reduction->knows_builds &&
        (load->builds.object_count || profile_mixes_builds(&load->profile))) {
        profile_add_builds(&load->builds, &load->profile);
        message_write_profile(orders, &load->builds);
        return VERDICT_BUILDS;
    }
    duplicates_find(writer_span(&reduction->claims), orders, &load->stats);
    if (orders->size)
        return VERDICT_COPIES;
    if (!load->stats.conflict)
        load->stats.conflict =
            label_share_find_overlap(load->profile.rows, load->profile.row_count);
    if (load->stats.conflict || load->runs_of_sum || !reduction->claims.size ||
        !has_gcda_files(&load->profile))
        return VERDICT_DONE;
    writer_bytes(orders, reduction->claims.bytes, reduction->claims.size);
    return VERDICT_GCDA;
}

static bool asks_for_another_round(enum verdict verdict)
{
    return verdict != VERDICT_DONE && verdict != VERDICT_FAILED;
}

static void obey(struct reduction *reduction, enum verdict verdict, struct span orders)
{
    reduction->load.runs_of_sum = verdict == VERDICT_GCDA ? &reduction->runs_of_sum : NULL;
    seen_runs_free(&reduction->runs_of_sum);
    if (verdict == VERDICT_GCDA)
        duplicates_list_runs(orders, &reduction->runs_of_sum);
    if (verdict == VERDICT_COPIES)
        duplicates_of_rank(orders, reduction->world.rank, &reduction->left_out);
    if (verdict == VERDICT_BUILDS) {
        struct cursor cursor = cursor_over(orders);
        message_add_profile(&cursor, &reduction->load.builds);
        reduction->knows_builds = true;
    }
}

static enum verdict run_round(struct reduction *reduction)
{
    struct world world = reduction->world;
    load_run(&reduction->load);
    if (reduction->runs_of_sum.conflict && !reduction->load.stats.conflict)
        reduction->load.stats.conflict = xstrdup(reduction->runs_of_sum.conflict);
    reduction->names_files = false;
    name_node(reduction);
    for (unsigned child = world.rank; world_next_child(world, &child);)
        receive_sum(reduction, child);

    struct writer orders = {.scratch = &reduction->scratch};
    enum verdict verdict = reduction->is_garbled ? VERDICT_FAILED : VERDICT_DONE;
    if (world.rank)
        send_sum(reduction);
    else if (verdict == VERDICT_DONE)
        verdict = judge(reduction, &orders);
    verdict = (enum verdict)world_largest(verdict);
    if (asks_for_another_round(verdict))
        obey(reduction, verdict, world_announce(writer_span(&orders), &reduction->scratch));
    scratch_release(&reduction->scratch);
    return verdict;
}

static void drop_older_builds(struct load *load)
{
    const char *shared_path = profile_drop_older_builds(&load->profile);
    if (shared_path && !load->stats.shared_path)
        load->stats.shared_path = xstrdup(shared_path);
}

static int finish(const struct options *options, struct load *load, enum verdict verdict)
{
    if (verdict == VERDICT_DONE)
        return options->portable ? portable_merge_loaded(options, load)
                                 : output_finish(options, load);
    if (verdict != VERDICT_FAILED)
        diag_error("new files keep appearing on several ranks at once, so nothing was written; "
                   "merge when the job has ended");
    return STATUS_FAILED;
}

int reduce_to_output(struct world world, const struct options *options, const struct share *shares)
{
    struct reduction reduction = {.world = world,
                                  .shares = shares,
                                  .load = output_prepare(options),
                                  .names_files = options->verbose,
                                  .runs_of_sum = seen_runs_start(),
                                  .scratch = heap_scratch(),
                                  .lock = PTHREAD_MUTEX_INITIALIZER};
    struct load *load = &reduction.load;
    load->hooks = (struct load_hooks){.context = &reduction,
                                      .begin = begin,
                                      .wants = wants,
                                      .intercept = pass_over_copy,
                                      .take = take};
    load->keeps_overlaps = world.size > 1;
    load->show_progress = load->verbose = false;
    load->is_silent = world.rank > 0;

    uint64_t compactions = compaction_watch_begin(&options->operands, shares);
    enum verdict verdict;
    unsigned rounds = 0;
    do
        verdict = run_round(&reduction);
    while (asks_for_another_round(verdict) && ++rounds < MOST_ROUNDS);

    struct scratch labels = heap_scratch();
    if (verdict == VERDICT_DONE && !world.rank)
        drop_older_builds(load);
    if (verdict == VERDICT_DONE && !gather_labels(world, options, shares, load, &labels))
        verdict = VERDICT_FAILED;
    if (!compaction_watch_end(world, &options->operands, shares, compactions))
        verdict = VERDICT_FAILED;

    int status = world.rank ? STATUS_DONE : finish(options, load, verdict);
    scratch_release(&labels);
    seen_runs_free(&reduction.runs_of_sum);
    index_free(&reduction.left_out);
    load_free(load);
    return status;
}
