/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/load.h"

#include "cli/memory.h"
#include "cli/parallel.h"
#include "cli/progress.h"
#include "format/dyn.h"
#include "profile/dpi.h"
#include "profile/label_share.h"
#include "profile/load_file.h"

#include <stdlib.h>

enum { MOST_READINGS = 8 };

struct worker {
    struct loader loader;
    struct progress *progress;
};

static const char *const *suffixes_of(const struct load *load)
{
    static const char *const all[] = {DYN_SUFFIX, DPI_SUFFIX, ".gcda", NULL};
    return load->suffixes ? load->suffixes : all;
}

static size_t count_files(const struct load *load)
{
    struct walk *walk = walk_open(load->operands, suffixes_of(load), load->output);
    size_t count = 0;
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path))
        count++;
    walk_close(walk);
    return count;
}

static void *work(void *item)
{
    struct worker *worker = item;
    const struct load *load = worker->loader.load;
    for (struct walk_entry entry; input_queue_next(worker->loader.queue, &entry);
         free(entry.path)) {
        if (load->verbose && !load->passes)
            diag_note("reading %s", entry.path);
        load_file(&worker->loader, &entry);
        if (worker->progress->total)
            progress_step(worker->progress);
    }
    return NULL;
}

static void add_tree_rows(struct load *load, const struct worker *workers, size_t count)
{
    struct tree_total *totals = xcalloc(load->operands->count, sizeof *totals);
    int64_t *leftover_runs = xcalloc(load->operands->count, sizeof *leftover_runs);
    struct scratch scratch = heap_scratch();
    for (const struct worker *worker = workers; worker < workers + count; worker++) {
        for (size_t i = 0; i < worker->loader.tree_count; i++) {
            struct tree_part *part = &worker->loader.trees[i];
            struct row row = tree_total_finish(&part->total, &scratch);
            tree_total_add(&totals[part->operand], &row);
            leftover_runs[part->operand] =
                count_add(leftover_runs[part->operand], part->leftover_runs);
        }
    }
    for (size_t i = 0; i < load->operands->count; i++) {
        if (!totals[i].has_files)
            continue;
        struct row row = tree_total_finish(&totals[i], &scratch);
        row.runs = count_add(row.runs, leftover_runs[i]);
        profile_add_row(&load->profile, &row);
    }
    scratch_release(&scratch);
    free(leftover_runs);
    free(totals);
}

static void gather(struct load *load, struct worker *workers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        reader_free(&workers[i].loader.reader);
    load->profile = workers[0].loader.profile;
    add_tree_rows(load, workers, count);
    for (size_t i = 0; i < count; i++) {
        struct loader *loader = &workers[i].loader;
        if (i > 0) {
            profile_add(&load->profile, &loader->profile);
            profile_free(&loader->profile);
        }
        input_stats_add(&load->stats, &loader->stats);
        free(loader->trees);
    }
    profile_settle(&load->profile);
}

static void read_inputs(struct load *load, struct seen_runs *seen)
{
    profile_free(&load->profile);
    input_stats_free(&load->stats);
    seen_runs_restart(seen);
    seen->keeps_overlaps = load->keeps_overlaps;
    if (load->hooks.begin)
        load->hooks.begin(load->hooks.context);

    struct progress progress = {.total = load->show_progress ? count_files(load) : 0};
    struct input_queue *queue =
        input_queue_open(load->operands, suffixes_of(load), load->output, seen);
    size_t count = policy_threads(load->policy);
    struct worker *workers = xcalloc(count, sizeof *workers);
    for (size_t i = 0; i < count; i++)
        workers[i] = (struct worker){{.load = load, .queue = queue, .seen = seen}, &progress};
    while (input_queue_next_round(queue))
        run_in_parallel(work, workers, count, sizeof *workers);
    progress_end(&progress);
    input_queue_close(queue, !load->passes++ && !load->is_silent);

    gather(load, workers, count);
    free(workers);
}

void load_run(struct load *load)
{
    struct seen_runs seen = seen_runs_start();
    char *conflict = NULL;
    /* Stale files must be out before it is decided which copy of a run goes in. */
    read_inputs(load, &seen);
    if (profile_mixes_builds(&load->profile)) {
        profile_add_builds(&load->builds, &load->profile);
        seen_runs_free(&seen);
        read_inputs(load, &seen);
    }
    for (int readings = 0; seen_runs_choose(&seen, &conflict); readings++) {
        if (readings == MOST_READINGS) {
            conflict = xstrdup("inputs that overlap keep changing; try again when no program is "
                               "writing to them");
            break;
        }
        read_inputs(load, &seen);
    }
    seen_runs_free(&seen);
    load->stats.conflict =
        conflict ? conflict : label_share_find_overlap(load->profile.rows, load->profile.row_count);

    const char *shared_path = profile_drop_older_builds(&load->profile);
    if (shared_path)
        load->stats.shared_path = xstrdup(shared_path);
}

bool load_has_labels(const struct load *load)
{
    bool has_labels = load->stats.has_labels;
    for (size_t i = 0; i < load->profile.row_count; i++)
        has_labels |= *load->profile.rows[i].identity.label != '\0';
    return has_labels;
}

void load_free(struct load *load)
{
    profile_free(&load->builds);
    profile_free(&load->profile);
    input_stats_free(&load->stats);
}
