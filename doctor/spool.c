/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/spool.h"

#include "cli/memory.h"
#include "cli/number.h"
#include "cli/walk.h"
#include "delivery/undelivered.h"
#include "doctor/environment.h"
#include "doctor/findings.h"
#include "doctor/probe.h"
#include "format/dyn.h"
#include "profile/profile.h"
#include "profile/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct spool_check {
    const char *spool;
    bool is_writable;
    struct profile build;     /* The program's objects, with no counts. */
    struct index stock_paths; /* Of objects from stock GCC, to their checksums. */
    struct cases matching, stale, foreign, damaged, unsealed, signalled;
    struct profile runs; /* Only rows: those of the matching files. */
};

static void report_probe(const char *spool, const char *existing, struct probe probe)
{
    if (probe.write_error) {
        finding(PROBLEM, "the spool %s cannot be written: %s: %s", spool, existing,
                strerror(probe.write_error));
        remedy("make room or grant access there, or set ARCTALLY_DIR to another folder");
        return;
    }
    if (probe.map_error) {
        finding(PROBLEM, "files in %s cannot be mapped (%s), so SIGKILL loses a process's counts",
                spool, strerror(probe.map_error));
        remedy("set ARCTALLY_DIR to a folder on the node's own disk");
    }
    if (probe.lock_error) {
        finding(NOTE, "locks do not work in %s: the program needs none, but a merge in place does",
                spool);
        remedy("merge with: arctally-merge -o all.dpi %s", quoted(spool));
    }
    if (probe.network) {
        finding(NOTE, "%s is on %s, so a node that fails loses what it had not yet written back",
                spool, probe.network);
        remedy("where that matters, or the write-back slows the job, use the nodes' own disks");
    }
}

/* Returns whether it can be written. */
static bool check_place(const char *spool)
{
    const char *existing = probe_existing_folder(spool);
    struct probe probe = probe_folder(existing);
    if (probe.write_error)
        fact("folder", "not writable");
    else
        fact("folder", "%s, locks %s, mappings %s", existing == spool ? "writable" : "can be made",
             probe.lock_error ? "do not work" : "work", probe.map_error ? "do not work" : "work");
    report_probe(spool, existing, probe);
    if (*spool != '/') {
        finding(NOTE, "%s is relative, so each process takes it from the folder that it starts in",
                spool);
        remedy("give the spool's full path");
    }
    return !probe.write_error;
}

static void learn_build(struct spool_check *check, const struct module *module)
{
    for (size_t i = 0; i < module->object_count; i++) {
        const struct table *table = &module->objects[i].table;
        if (!object_knows_compiler(table))
            continue;
        struct object object = object_of_table(table, 0);
        if (module->objects[i].counting == BY_ARCTALLY)
            profile_add_build(&check->build, &object);
        else
            index_add(&check->stock_paths, object.path_hash, table->checksum);
    }
}

/* A file is stale if any of its objects is. */
static struct cases *classify(struct spool_check *check, const struct contents *contents)
{
    struct cases *kind = &check->foreign;
    for (size_t i = 0; i < contents->object_count; i++) {
        const struct object *object = &contents->objects[i];
        struct index_search stock = index_search(&check->stock_paths, object->path_hash);
        bool is_stock = index_next(&stock);
        if (is_stock ? stock.item == object->table.checksum : !!profile_find(&check->build, object))
            kind = &check->matching;
        else if (is_stock || profile_newest(&check->build, object))
            return &check->stale;
    }
    return kind;
}

static const char *describe_process(const struct identity *identity)
{
    return identity->rank >= 0
               ? xasprintf("rank %" PRId64 " on %s", identity->rank, identity->host)
               : xasprintf("process %" PRId64 " on %s", identity->pid, identity->host);
}

static void note_run(struct spool_check *check, const struct row *row)
{
    const struct identity *identity = &row->identity;
    profile_add_row(&check->runs, row);
    if (identity->ending == ENDING_SIGNAL)
        cases_add(&check->signalled, xasprintf("%s, by signal %" PRId64, describe_process(identity),
                                               identity->detail));
    else if (!row->sealed)
        cases_add(&check->unsealed, describe_process(identity));
}

static void read_files(struct spool_check *check, const struct words *folders)
{
    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    struct operands operands = {0};
    for (size_t i = 0; i < folders->count; i++)
        operands_add_path(&operands, folders->items[i], 1);
    struct walk *walk = walk_open(&operands, suffixes, NULL);
    struct reader reader = {0};
    for (struct walk_entry entry; walk_next(walk, &entry);) {
        struct contents contents = {0};
        struct fault fault = {0};
        if (entry.error) {
            cases_add(&check->damaged, xasprintf("%s: %s", entry.path, strerror(entry.error)));
        } else if (!entry.in_folder) {
            continue; /* The spool is no folder, which the probe has found. */
        } else if (reader_read(&reader, entry.path, entry.name, (struct span){0}, &contents,
                               &fault)) {
            struct cases *kind = classify(check, &contents);
            cases_add(kind, entry.path);
            if (kind == &check->matching)
                note_run(check, contents.rows);
        } else if (!contents.input.is_missing) {
            cases_add(&check->damaged, fault_describe(&fault, entry.path));
        }
    }
    reader_free(&reader);
    walk_close(walk);
}

static int rank_order(const void *a, const void *b)
{
    const struct identity *left = &((const struct row *)a)->identity;
    const struct identity *right = &((const struct row *)b)->identity;
    int order = strcmp(left->job, right->job);
    return order ? order : (left->rank > right->rank) - (left->rank < right->rank);
}

/* A job's size is not recorded, so only ranks below its highest can be missed. */
static void check_ranks(struct spool_check *check)
{
    struct row *rows = check->runs.rows;
    struct cases gaps = {0};
    qsort(rows, check->runs.row_count, sizeof *rows, rank_order);
    for (size_t i = 0; i < check->runs.row_count; i++) {
        const struct identity *identity = &rows[i].identity;
        bool starts_job = !i || strcmp(rows[i - 1].identity.job, identity->job) != 0;
        int64_t last = starts_job ? -1 : rows[i - 1].identity.rank;
        if (identity->rank <= 0 || identity->rank - 1 <= last)
            continue;
        cases_add(&gaps, xasprintf("rank %" PRId64 "%s%s", last + 1,
                                   *identity->job ? " of job " : "", identity->job));
        gaps.count += (size_t)(identity->rank - last - 2);
    }
    if (gaps.count) {
        finding(NOTE, "%s has no file from %s", check->spool, cases_text(&gaps));
        remedy("if it is on each node's own disk, merge with arctally-merge-mpi; if not, see that "
               "ARCTALLY_DIR reaches every rank, and that the rank started");
    }
}

static void report_files(const struct spool_check *check, const struct words *folders)
{
    if (check->stale.count) {
        finding(PROBLEM, "%s is from another build of the program", cases_text(&check->stale));
        remedy("give each build a spool of its own: remove this one, and run the program again");
    }
    if (check->damaged.count) {
        finding(PROBLEM, "%s", cases_text(&check->damaged));
        remedy("merge the other files with arctally-merge --skip-corrupt");
    }
    if (check->is_writable && !check->matching.count && !check->stale.count &&
        !check->damaged.count) {
        finding(NOTE,
                "%s has no counts of this program: it has not run with this spool, or ran on "
                "a node that has another disk",
                check->spool);
        remedy("run it with this environment; with Open MPI, pass -x ARCTALLY_DIR to mpiexec");
    }
    struct cases waiting = {0};
    for (size_t i = 0; check->matching.count && i < folders->count; i++)
        if (spool_has_undelivered(folders->items[i]))
            cases_add(&waiting, folders->items[i]);
    if (waiting.count) {
        finding(NOTE, "%s has counts that are not in the .gcda files yet", cases_text(&waiting));
        remedy("add them with: arctally-merge %s", quoted(waiting.first));
    }
}

static void check_spool(struct spool_check *check, const char *origin)
{
    heading("Profile: spool mode, in %s (%s)", check->spool, origin);
    check->is_writable = check_place(check->spool);
    struct words folders = environment_matches(check->spool);
    read_files(check, &folders);
    fact("files", "%zu of this build, %zu of another, %zu of other programs, %zu unreadable",
         check->matching.count, check->stale.count, check->foreign.count, check->damaged.count);
    if (check->signalled.count)
        fact("ended", "%s, with the counts kept", cases_text(&check->signalled));
    if (check->unsealed.count)
        fact("unsealed", "%s: killed or still running, with the counts kept",
             cases_text(&check->unsealed));
    if (check->matching.count)
        check_ranks(check);
    report_files(check, &folders);
}

void spools_check(const struct program *program)
{
    bool *is_done = xcalloc(program->count, sizeof *is_done);
    for (size_t i = 0; i < program->count; i++) {
        const char *origin;
        struct spool_check check = {.spool = environment_spool(program->modules[i], &origin)};
        if (!check.spool || is_done[i])
            continue;
        for (size_t j = i; j < program->count; j++) {
            const char *spool = environment_spool(program->modules[j], &(const char *){0});
            if (spool && strcmp(spool, check.spool) == 0) {
                learn_build(&check, program->modules[j]);
                is_done[j] = true;
            }
        }
        check_spool(&check, origin);
    }
}
