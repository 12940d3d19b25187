/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/direct.h"

#include "cli/input.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "cli/number.h"
#include "delivery/leftovers.h"
#include "delivery/undelivered.h"
#include "doctor/environment.h"
#include "doctor/findings.h"
#include "doctor/probe.h"
#include "format/gcda.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct target {
    const char *folder, *path;
    const struct instrumented *object;
};

struct targets {
    struct target *items;
    size_t count;
};

struct gcda_check {
    struct cases matching, missing, stale, damaged, read_only, fallbacks;
    struct cases unwritable, lockless, relative;
    const char *network;
    /* Other programs may add to an object that they share, but each run adds to all of its own. */
    int64_t least_runs;
    const char *least_run_path;
};

static int target_order(const void *a, const void *b)
{
    const struct target *left = a, *right = b;
    int order = strcmp(left->folder, right->folder);
    return order ? order : strcmp(left->path, right->path);
}

/* By folder. With `all`, those of modules with a spool too, and under the names compiled in. */
static struct targets list_targets(const struct program *program, bool all)
{
    struct targets targets = {0};
    for (size_t i = 0; i < program->count; i++) {
        const struct module *module = program->modules[i];
        const char *origin;
        if (!all && environment_spool(module, &origin))
            continue;
        for (size_t j = 0; j < module->object_count; j++) {
            const struct instrumented *object = &module->objects[j];
            const char *path = all ? object->table.gcda_path : environment_gcda(&object->table);
            *APPEND(targets.items, targets.count) =
                (struct target){name_folder(path), path, object};
        }
    }
    if (targets.count)
        qsort(targets.items, targets.count, sizeof *targets.items, target_order);
    return targets;
}

static bool is_same_object(const struct table *a, const struct table *b)
{
    return a->checksum == b->checksum && a->functions.size == b->functions.size &&
           (!a->functions.size ||
            !memcmp(a->functions.bytes, b->functions.bytes, a->functions.size));
}

void direct_check_names(const struct program *program)
{
    struct targets targets = list_targets(program, true);
    struct cases shared = {0};
    for (size_t i = 1; i < targets.count; i++) {
        const struct target *target = &targets.items[i];
        if (!target_order(target - 1, target) &&
            !is_same_object(&target[-1].object->table, &target->object->table))
            cases_add(&shared, target->path);
    }
    if (shared.count) {
        finding(PROBLEM, "two objects share %s, so one loses its counts", cases_text(&shared));
        remedy("compile sources of the same name separately, to objects of different names");
    }
}

static bool is_of_build(const struct gcda *gcda, const struct instrumented *object,
                        struct scratch *scratch)
{
    const struct table *table = &object->table;
    if (object->counting == BY_ARCTALLY)
        return gcda_read_counts(gcda, table, &(struct tally){0}, scratch) == GCDA_READ;
    return gcda->header.version == table->gcov_version &&
           (gcda->header.dialect.has_checksum ? gcda->header.checksum == table->checksum
                                              : gcda->header.stamp == table->stamp);
}

/* Returns how many runs of this build the file holds. */
static int64_t examine_file(struct gcda_check *check, const char *path,
                            const struct instrumented *object)
{
    struct scratch scratch = heap_scratch();
    struct input input;
    struct fault fault = {0};
    struct gcda gcda = {0};
    int64_t runs = 0;
    if (input_read(&input, path, &scratch, &fault)) {
        struct cursor cursor = cursor_over(input.contents);
        if (!gcda_open(&cursor, &gcda))
            fault_of_cursor(&fault, &cursor);
    }
    if (fault.kind) {
        cases_add(&check->damaged, fault_describe(&fault, path));
    } else if (is_of_build(&gcda, object, &scratch)) {
        cases_add(&check->matching, path);
        runs = gcda.summary.runs;
    } else {
        cases_add(&check->stale, path);
    }
    if (!fault.kind && access(path, W_OK) != 0 && errno != EROFS)
        cases_add(&check->read_only, path);
    scratch_release(&scratch);
    return runs;
}

static int is_fallback(const struct dirent *entry)
{
    return fnmatch("arctally-*.dyn", entry->d_name, 0) == 0;
}

/* In leftovers, or in what the first release wrote when it could not lock a .gcda. */
static bool has_waiting_counts(const char *folder)
{
    struct leftover_delivery preview = {.is_preview = true};
    leftovers_deliver_around(&preview, folder);
    struct dirent **entries;
    return preview.stats.files[FATE_MERGED] ||
           (scandir(folder, &entries, is_fallback, NULL) > 0 && spool_has_undelivered(folder));
}

static void examine_folder(struct gcda_check *check, const char *folder, size_t objects)
{
    const char *existing = probe_existing_folder(folder);
    struct probe probe = probe_folder(existing);
    fact("folder", "%s: %zu object%s, %s", folder, objects, plural(objects),
         probe.write_error  ? "not writable"
         : probe.lock_error ? "writable, locks do not work"
                            : "writable, locks work");
    if (probe.write_error)
        cases_add(&check->unwritable, xasprintf("%s: %s", existing, strerror(probe.write_error)));
    else if (probe.lock_error)
        cases_add(&check->lockless, folder);
    if (*folder != '/')
        cases_add(&check->relative, folder);
    if (probe.network)
        check->network = probe.network;

    if (has_waiting_counts(folder))
        cases_add(&check->fallbacks, folder);
}

static void report_folders(const struct gcda_check *check)
{
    if (check->unwritable.count) {
        finding(PROBLEM, "counts cannot be written in %s", cases_text(&check->unwritable));
        remedy("make room or grant access there, or choose another place with ARCTALLY_DIR or "
               "GCOV_PREFIX");
    }
    if (check->lockless.count) {
        finding(PROBLEM, "locks do not work in %s, so processes cannot share the .gcda files there",
                cases_text(&check->lockless));
        remedy("set ARCTALLY_DIR to a folder: a spool needs no locks");
    }
    if (check->relative.count) {
        finding(NOTE, "%s is relative, so the profile goes wherever the program is when it ends",
                cases_text(&check->relative));
        remedy("give a full path to GCOV_PREFIX or -fprofile-dir");
    }
    if (check->fallbacks.count) {
        finding(PROBLEM,
                "runs that were killed, or could not write their .gcda files, left counts in .dyn "
                "files for %s",
                cases_text(&check->fallbacks));
        remedy("add them with: arctally-merge %s", quoted(check->fallbacks.first));
    }
}

static void report_files(const struct gcda_check *check)
{
    if (check->stale.count) {
        finding(PROBLEM, "%s is from another build of the program", cases_text(&check->stale));
        remedy("delete the old .gcda files, and run this build");
    }
    if (check->damaged.count) {
        finding(PROBLEM, "%s", cases_text(&check->damaged));
        remedy("remove what cannot be read, and repeat the runs");
    }
    if (check->read_only.count) {
        finding(PROBLEM, "%s is not writable, so it gets no more counts",
                cases_text(&check->read_only));
        remedy("remove it, or have its owner grant access");
    }
    if (check->missing.count && !check->fallbacks.count) {
        finding(
            NOTE,
            "%s does not exist, so GCC and gcov find no profile: a clean has deleted it, or the "
            "program has not yet run to its end with these settings",
            cases_text(&check->missing));
        remedy("run it; or if it ran with a spool, set ARCTALLY_DIR as it was then");
    }
}

static void advise_on_clusters(const struct program *program, const struct gcda_check *check)
{
    if (program_uses_mpi(program)) {
        finding(NOTE, "this MPI program has no spool: when one rank fails, mpiexec may end the "
                      "others with SIGKILL, and their counts are lost");
        remedy("set ARCTALLY_DIR to a folder, and run arctally-merge on it after the job");
    } else if (check->network) {
        finding(NOTE, "the .gcda files are on %s, where a lock may hold on one node only",
                check->network);
        remedy("if the program runs on several nodes at once, set ARCTALLY_DIR to a folder");
    }
}

void direct_check(const struct program *program)
{
    struct targets targets = list_targets(program, false);
    struct gcda_check check = {.least_runs = INT64_MAX};
    if (!targets.count)
        return;
    heading("Profile: direct mode, one .gcda for each object");
    for (size_t i = 0, first = 0; i < targets.count; i++) {
        const struct target *target = &targets.items[i];
        struct words files = environment_matches(target->path);
        int64_t runs = 0;
        for (size_t j = 0; j < files.count; j++)
            runs = count_add(runs, examine_file(&check, files.items[j], target->object));
        if (runs < check.least_runs)
            check.least_runs = runs, check.least_run_path = target->path;
        if (!files.count)
            cases_add(&check.missing, target->path);
        if (i + 1 == targets.count || strcmp(target[1].folder, target->folder) != 0) {
            examine_folder(&check, target->folder, i + 1 - first);
            first = i + 1;
        }
    }
    fact("files", "%zu of this build, %zu of another, %zu unreadable, %zu missing",
         check.matching.count, check.stale.count, check.damaged.count, check.missing.count);
    if (check.matching.count && check.least_run_path)
        fact("runs", "%" PRId64 ", going by %s", check.least_runs, check.least_run_path);
    report_folders(&check);
    report_files(&check);
    advise_on_clusters(program, &check);
}
