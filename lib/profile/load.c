/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/load.h"

#include "cli/memory.h"
#include "cli/progress.h"
#include "cli/team.h"
#include "format/dyn.h"
#include "profile/dpi.h"
#include "profile/intake.h"

#include <stdlib.h>

struct worker {
    struct intake intake;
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
    const struct load *load = worker->intake.load;
    for (struct walk_entry entry; feed_next(worker->intake.feed, &entry); free(entry.path)) {
        if (load->verbose && !load->passes)
            diag_note("reading %s", entry.path);
        intake_file(&worker->intake, &entry);
        if (worker->progress->total)
            progress_step(worker->progress);
    }
    return NULL;
}

static void add_tree_rows(struct load *load, const struct worker *workers, size_t count)
{
    struct row *rows = xcalloc(load->operands->count, sizeof *rows);
    for (const struct worker *worker = workers; worker < workers + count; worker++) {
        for (size_t i = 0; i < worker->intake.tree_count; i++) {
            const struct tree_total *tree = &worker->intake.trees[i];
            struct row *row = &rows[tree->operand];
            if (!row->sealed)
                *row = row_anonymous();
            row->runs = tree->runs > row->runs ? tree->runs : row->runs;
            row->work = count_add(row->work, tree->work);
        }
    }
    for (size_t i = 0; i < load->operands->count; i++)
        if (rows[i].sealed)
            profile_add_row(&load->profile, &rows[i]);
    free(rows);
}

static void gather(struct load *load, struct worker *workers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        reader_free(&workers[i].intake.reader);
    load->profile = workers[0].intake.profile;
    add_tree_rows(load, workers, count);
    for (size_t i = 0; i < count; i++) {
        struct intake *intake = &workers[i].intake;
        if (i > 0) {
            profile_add(&load->profile, &intake->profile);
            profile_free(&intake->profile);
        }
        census_add(&load->census, &intake->census);
        free(intake->trees);
    }
    profile_settle(&load->profile);
}

static void read_inputs(struct load *load, struct roster *roster)
{
    profile_free(&load->profile);
    census_free(&load->census);
    roster_restart(roster);
    if (load->hooks.begin)
        load->hooks.begin(load->hooks.context);

    struct progress progress = {.total = load->show_progress ? count_files(load) : 0};
    struct feed *feed = feed_open(load->operands, suffixes_of(load), load->output, roster);
    size_t count = policy_threads(load->policy);
    struct worker *workers = xcalloc(count, sizeof *workers);
    for (size_t i = 0; i < count; i++)
        workers[i] = (struct worker){{.load = load, .feed = feed, .roster = roster}, &progress};
    while (feed_next_round(feed))
        team_run(work, workers, count, sizeof *workers);
    progress_end(&progress);
    feed_close(feed, !load->passes++);

    gather(load, workers, count);
    free(workers);
}

void load_run(struct load *load)
{
    struct roster own = {.lock = PTHREAD_MUTEX_INITIALIZER};
    struct roster *roster = load->roster ? load->roster : &own;
    read_inputs(load, roster);
    bool mixed = profile_mixes_builds(&load->profile);
    if (mixed)
        profile_add_builds(&load->builds, &load->profile);
    if (mixed || roster->missed_fuller)
        read_inputs(load, roster);
    roster_free(&own);

    const char *shared_path = profile_drop_older_builds(&load->profile);
    if (shared_path)
        load->census.shared_path = xstrdup(shared_path);
}

void load_free(struct load *load)
{
    profile_free(&load->builds);
    profile_free(&load->profile);
    census_free(&load->census);
}
