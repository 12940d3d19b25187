/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/spool.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/number.h"
#include "cli/walk.h"
#include "doctor/environment.h"
#include "doctor/findings.h"
#include "doctor/merge_advice.h"
#include "doctor/ownership.h"
#include "doctor/probe.h"
#include "format/dyn.h"
#include "profile/profile.h"
#include "profile/reader.h"
#include "profile/scattered_spools.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct spool_check {
    const char *spool;
    bool is_writable;
    struct ownership ownership;
    const char *some_gcda; /* Of the program. */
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
    return !probe.write_error;
}

static struct cases *classify(struct spool_check *check, const struct contents *contents)
{
    enum owner owner = ownership_judge(&check->ownership, contents);
    return owner == OWNER_THIS_BUILD      ? &check->matching
           : owner == OWNER_ANOTHER_BUILD ? &check->stale
                                          : &check->foreign;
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
        remedy("if it is on each node's own disk, merge on all the nodes at once; if not, see that "
               "ARCTALLY_DIR reaches every rank, and that the rank started");
    }
}

static void report_files(const struct spool_check *check)
{
    if (check->stale.count) {
        finding(check->matching.count ? NOTE : PROBLEM,
                "%s is from another build of the program, and counts only for unchanged objects",
                cases_text(&check->stale));
        if (check->matching.count && check->is_writable)
            remedy("drop the counts of the others with: arctally-merge --compact %s",
                   quoted_spool(check->spool));
        else
            remedy("run this build");
    }
    if (check->damaged.count) {
        finding(PROBLEM, "%s", cases_text(&check->damaged));
        remedy("remove what cannot be read, and repeat those runs");
    }
    if (check->is_writable && !check->matching.count && !check->stale.count &&
        !check->damaged.count) {
        finding(NOTE,
                "%s has no counts of this program: it has not run with this spool, or ran on "
                "a node that has another disk",
                check->spool);
        remedy("run it with this environment; with Open MPI, pass -x ARCTALLY_DIR to mpiexec");
    }
}

static void check_scattering(const struct spool_check *check)
{
    const char *here = realpath(check->spool, NULL), *all = "";
    struct words spools = {0};
    if (check->some_gcda)
        spools = spools_of_build_tree(check->some_gcda, name_base(check->spool));
    struct cases others = {0};
    for (size_t i = 0; i < spools.count; i++) {
        all = xasprintf("%s %s", all, quoted(spools.items[i]));
        if (!here || strcmp(here, spools.items[i]) != 0)
            cases_add(&others, spools.items[i]);
    }
    if (others.count) {
        finding(PROBLEM,
                "%s is relative, and programs that started in other folders have made spools of "
                "their own: %s",
                check->spool, cases_text(&others));
        remedy("give ARCTALLY_DIR a full path, and gather what is there with: arctally-merge%s",
               all);
    } else {
        finding(NOTE, "%s is relative, so each process takes it from the folder that it starts in",
                check->spool);
        remedy("give the spool's full path");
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
    report_files(check);
    if (check->matching.count || check->stale.count)
        advise_on_merge(check->spool, &folders);
    if (*check->spool != '/')
        check_scattering(check);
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
                ownership_add(&check.ownership, program->modules[j]);
                if (program->modules[j]->object_count)
                    check.some_gcda = program->modules[j]->objects->table.gcda_path;
                is_done[j] = true;
            }
        }
        check_spool(&check, origin);
    }
}
