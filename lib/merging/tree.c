/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/tree.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/parallel.h"
#include "cli/save.h"
#include "counts/packed.h"
#include "delivery/destination.h"
#include "delivery/gcda_file.h"
#include "delivery/gcno_match.h"
#include "delivery/orphan_receipts.h"
#include "delivery/receipts_writer.h"
#include "merging/prune.h"
#include "store/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What became of one object. */
struct written {
    int error;
    bool error_is_of_gcno, lacks_gcno;
};

/* The threads share this. */
struct tree {
    const struct options *options;
    const struct profile *profile;
    struct run_list runs;
    bool is_only_a_profile; /* See holds_only_a_profile. */
    struct written *results;
    _Atomic size_t next;
    _Atomic bool has_failed;
};

char *tree_path(const char *folder, const struct object *object)
{
    const char *path = object->table.gcda_path;
    return name_join(folder, path + (*path == '/'));
}

/* Reads the .gcno, and gives the object its stamp, if the two match. */
static struct span adopt_gcno(const char *gcda_path, struct object *object, struct scratch *scratch)
{
    struct gcno_summary gcno = gcno_summary_read(gcno_path_for(gcda_path, scratch), scratch);
    bool matches = gcno_matches(&gcno, object);
    if (matches)
        object->table.stamp = gcno.stamp;
    gcno_summary_free(&gcno);
    return matches ? gcno.file : (struct span){0};
}

/* Sees that a matching .gcno lies beside `path`. One that a compiler put there is left alone. */
static void provide_gcno(const struct tree *tree, const char *path, struct object *object,
                         struct written *result, struct scratch *scratch)
{
    if (adopt_gcno(path, object, scratch).size)
        return;
    const char *copy = gcno_path_for(path, scratch);
    struct stat status;
    struct span gcno = {0};
    if (lstat(copy, &status) != 0 || (tree->is_only_a_profile && S_ISREG(status.st_mode))) {
        char *unmangled = name_unmangle(object->origin);
        /* A tree that GCOV_PREFIX made repeats the absolute paths. */
        const char *places[] = {object->origin, unmangled, object->table.gcda_path,
                                PATH_JOIN(scratch, "/", object->table.gcda_path)};
        for (size_t i = 0; !gcno.size && i < sizeof places / sizeof *places; i++)
            gcno = adopt_gcno(places[i], object, scratch);
        free(unmangled);
    }
    result->lacks_gcno = !gcno.size;
    result->error = gcno.size ? save_file(copy, gcno) : 0;
    result->error_is_of_gcno = result->error != 0;
}

struct file_job {
    const struct tree *tree;
    const struct object *object;
};

static int replace_gcda(struct gcda_file *file, void *context)
{
    const struct file_job *job = context;
    const struct object *object = job->object;
    const char *path = file->replacement.path;
    struct scratch *scratch = file->replacement.scratch;
    struct writer counts = {.scratch = scratch}, entries = {.scratch = scratch};
    struct receipts_writer receipts = receipts_begin(path, &object->table.shape, scratch);
    int error = 0;
    if (job->tree->runs.count) {
        packed_write(&counts, &object->tally);
        struct receipt receipt = {job->tree->runs, object->summary,
                                  receipt_left_out(&object->table, scratch)};
        receipts_add(&receipts, &receipt, writer_span(&counts));
        error = receipts_finish(&receipts, object, &entries);
    }
    if (!error)
        error = gcda_file_commit(file, object, writer_span(&entries));
    receipts_end(&receipts, !error);
    return error;
}

static void write_object(const struct tree *tree, size_t number, struct scratch *scratch)
{
    struct object object = tree->profile->objects[number];
    struct written *result = &tree->results[number];
    char *path = tree_path(tree->options->output, &object);
    if (tree->options->verbose)
        diag_note("writing %s", path);
    provide_gcno(tree, path, &object, result, scratch);
    if (!result->error)
        result->error =
            gcda_file_overwrite(path, scratch, replace_gcda, &(struct file_job){tree, &object});
    free(path);
}

static void *work(void *item)
{
    struct tree *tree = *(struct tree **)item;
    struct scratch scratch = heap_scratch();
    for (size_t i; !tree->has_failed && (i = tree->next++) < tree->profile->object_count;) {
        write_object(tree, i, &scratch);
        if (tree->results[i].error)
            tree->has_failed = true;
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
    return NULL;
}

static bool report(const struct tree *tree)
{
    size_t lacking = 0;
    const char *example = NULL;
    for (size_t i = 0; i < tree->profile->object_count; i++) {
        const struct object *object = &tree->profile->objects[i];
        const struct written *result = &tree->results[i];
        if (result->error) {
            char *path = tree_path(tree->options->output, object);
            if (result->error_is_of_gcno)
                memcpy(strrchr(path, '.'), ".gcno", sizeof ".gcno");
            destination_written(path, result->error);
            free(path);
            return false;
        }
        if (result->lacks_gcno && object_is_for_coverage(object) && !lacking++)
            example = object->table.gcda_path;
    }
    if (lacking && !tree->options->quiet)
        diag_note("%s: found no matching .gcno for %zu object%s, such as %s; gcov, gcovr and lcov "
                  "need each beside its .gcda, so copy them there from the build folder",
                  tree->options->output, lacking, plural(lacking), example);
    return true;
}

/* Some labels of a .dyn are listed as its earliest version, which a merge of all of it replaces. */
static struct run_list runs_for_receipts(const struct profile *profile, struct scratch *scratch)
{
    struct row *rows = xcalloc(profile->row_count, sizeof *rows);
    struct index shares = {0};
    size_t count = 0;
    for (const struct row *row = profile->rows; row < profile->rows + profile->row_count; row++) {
        if (!row->is_share) {
            rows[count++] = *row;
        } else if (!index_has(&shares, row->id)) {
            index_add(&shares, row->id, 0);
            rows[count++].id = row->id;
        }
    }
    struct run_list runs = rows_list_runs(rows, count, scratch);
    index_free(&shares);
    free(rows);
    return runs;
}

bool tree_write(const struct options *options, const struct profile *profile)
{
    struct scratch scratch = heap_scratch();
    struct tree tree = {options, profile, runs_for_receipts(profile, &scratch),
                        holds_only_a_profile(options->output, &options->operands),
                        .results = SCRATCH_ARRAY(&scratch, struct written, profile->object_count)};
    struct folder_set folders = {0};
    for (size_t i = 0; i < profile->object_count; i++) {
        char *path = tree_path(options->output, &profile->objects[i]);
        folder_set_add(&folders, path);
        free(path);
    }
    struct tree *threads[WRITING_THREADS];
    size_t count = 0;
    do
        threads[count++] = &tree;
    while (count < WRITING_THREADS && count < profile->object_count &&
           count != options->policy.threads);
    run_in_parallel(work, threads, count, sizeof(struct tree *));

    bool done = report(&tree) && (!tree.is_only_a_profile || prune(options->output, profile)) &&
                folder_set_sync(&folders);
    for (size_t i = 0; done && i < folders.names.count; i++)
        remove_orphan_receipts(folders.names.items[i]);
    folder_set_free(&folders);
    scratch_release(&scratch);
    return done;
}
