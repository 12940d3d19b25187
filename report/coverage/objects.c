/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/objects.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "cli/parallel.h"
#include "profile/dpi.h"
#include "report/coverage/name_list.h"
#include "report/model/gcno_search.h"
#include "report/model/order.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* In the sum, an object's path starts with a key of so many digits, which keeps builds apart. */
enum { KEY_DIGITS = 16 };

struct finder {
    struct object_search *search;
    struct load load;
    struct words gcno_files;
    size_t gcno_found; /* So many of those are among the inputs. */
    bool *is_superseded;
    atomic_size_t next;

    pthread_mutex_t lock; /* For all that follows. */
    struct words gcda_files;
    struct index gcda_by_key, gcno_taken;
    struct words recompiled, without_gcno, unread_dpi;
};

struct worker {
    struct finder *finder;
    struct scratch scratch, passing;
};

static const char *path_of(const struct object *object)
{
    return object->table.gcda_path + KEY_DIGITS;
}

static void add_name(struct finder *finder, struct words *list, const char *name)
{
    pthread_mutex_lock(&finder->lock);
    words_add(list, name);
    pthread_mutex_unlock(&finder->lock);
}

/* A .dpi that lies in a build folder is a copy of its counts, or a profile to optimise with. */
static bool wants_file(void *context, const struct walk_entry *entry)
{
    struct finder *finder = context;
    if (!entry->in_folder || !finder->gcno_found || !name_ends_with(entry->path, DPI_SUFFIX))
        return !name_ends_with(entry->path, ".gcno");
    add_name(finder, &finder->unread_dpi, entry->path);
    return false;
}

static enum fate keep_builds_apart(void *context, const struct walk_entry *entry,
                                   const struct contents *contents, struct scratch *scratch,
                                   struct fault *fault)
{
    (void)entry;
    (void)fault;
    struct finder *finder = context;
    for (size_t i = 0; i < contents->object_count; i++) {
        struct object *object = &contents->objects[i];
        uint64_t key = object->table_hash + (object->table.notebook.size ? 0 : object->table.stamp);
        if (contents->input.kind == INPUT_GCDA) {
            key = index_hash_text(contents->input.path);
            pthread_mutex_lock(&finder->lock);
            index_add(&finder->gcda_by_key, key, finder->gcda_files.count);
            words_add(&finder->gcda_files, contents->input.path);
            pthread_mutex_unlock(&finder->lock);
        }
        size_t size = KEY_DIGITS + strlen(object->table.gcda_path) + 1;
        char *path = SCRATCH_ARRAY(scratch, char, size);
        snprintf(path, size, "%0*" PRIx64 "%s", KEY_DIGITS, key, object->table.gcda_path);
        object_set_path(object, path);
    }
    return FATE_MERGED;
}

/* The file that a .gcda's object was read from, or null. */
static char *gcda_file_of(const struct finder *finder, const struct object *object)
{
    char digits[KEY_DIGITS + 1] = {0};
    memcpy(digits, object->table.gcda_path, KEY_DIGITS);
    struct index_search at = index_search(&finder->gcda_by_key, strtoull(digits, NULL, 16));
    return index_next(&at) ? finder->gcda_files.items[at.item] : NULL;
}

/* True for the first to ask about this file, under any of its names. */
static bool claim_gcno(struct finder *finder, const char *path)
{
    struct stat status = {0};
    if (stat(path, &status) != 0)
        return true;
    uint64_t identity = status.st_ino ^ (uint64_t)status.st_dev << 44;
    pthread_mutex_lock(&finder->lock);
    struct index_search at = index_search(&finder->gcno_taken, identity);
    bool is_first = !index_next(&at);
    if (is_first)
        index_add(&finder->gcno_taken, identity, 0);
    pthread_mutex_unlock(&finder->lock);
    return is_first;
}

static void hand_over(struct worker *worker, struct compiled_object object)
{
    const struct object_search *search = worker->finder->search;
    if (object.gcno_path) {
        struct object stamped = {.table.stamp = object.outline->stamp};
        object_set_seen(&stamped, object.written);
        object.compiled = stamped.compiled;
    }
    search->take(search->context, &object, &worker->scratch, &worker->passing);
}

/* False if the .gcno is of another compilation, or is damaged. */
static bool take_with_gcno(struct worker *worker, const struct object *object, const char *path)
{
    struct outline all;
    struct fault fault = {0};
    int64_t written;
    bool is_read = gcno_load(path, &all, &written, &worker->scratch, &fault);
    fault_clear(&fault);
    if (!is_read || all.stamp != object->table.stamp)
        return false;
    /* Under -frandom-seed, the stamp outlasts an edit. */
    if (all.sources.size &&
        source_checksums_differ(checksum(all.sources), object->table.source_checksum))
        return false;
    struct outline outline = outline_for_table(&all, &object->table, &worker->scratch);
    if (outline.named < outline_functions_present(&outline))
        return false;
    outline_add_absent(&outline, &all, &worker->scratch);
    claim_gcno(worker->finder, path);
    hand_over(worker, (struct compiled_object){&outline, object->tally.words, 0, written, path});
    return true;
}

/* A .gcno that is not taken here is read again later, as an object that never ran. */
static void take_counted(struct worker *worker, size_t number)
{
    struct finder *finder = worker->finder;
    const struct object *object = &finder->load.profile.objects[number];
    char *gcda = gcda_file_of(finder, object);
    struct words gcno = gcno_candidates(path_of(object), &finder->search->scope->gcno_folders,
                                        &(struct words){&gcda, gcda != NULL});
    struct outline outline = {0};
    if (object->table.notebook.size)
        outline = outline_of_table(&object->table, &worker->scratch);

    bool is_taken = outline.named || !object->table.function_count;
    if (outline.named && (outline.sources.size || !finder->is_superseded[number]))
        hand_over(worker, (struct compiled_object){&outline, object->tally.words, object->compiled,
                                                   object->compiled, NULL});
    else if (outline.named)
        add_name(finder, &finder->recompiled, path_of(object));
    for (size_t i = 0; !is_taken && i < gcno.count; i++)
        is_taken = take_with_gcno(worker, object, gcno.items[i]);

    if (outline.named && gcno.count && gcno_stamp(gcno.items[0]) == object->table.stamp)
        claim_gcno(finder, gcno.items[0]);
    else if (gcno.count && (outline.named || !is_taken))
        add_name(finder, &finder->gcno_files, gcno.items[0]);
    if (!is_taken && object_work(object))
        add_name(finder, gcno.count ? &finder->recompiled : &finder->without_gcno,
                 gcda ? gcda : path_of(object));
    words_free(&gcno);
}

static void take_uncounted(struct worker *worker, size_t number)
{
    struct finder *finder = worker->finder;
    const char *path = finder->gcno_files.items[number];
    if (!claim_gcno(finder, path))
        return;
    struct outline outline;
    struct fault fault = {0};
    int64_t written;
    if (gcno_load(path, &outline, &written, &worker->scratch, &fault)) {
        hand_over(worker, (struct compiled_object){&outline, NULL, 0, written, path});
        return;
    }
    pthread_mutex_lock(&finder->lock);
    input_stats_skip(&finder->load.stats, path, &fault);
    pthread_mutex_unlock(&finder->lock);
}

struct round {
    struct finder *finder;
    void (*take)(struct worker *worker, size_t number);
    size_t count;
};

static void *work(void *item)
{
    const struct round *round = item;
    struct worker worker = {round->finder, heap_scratch(), heap_scratch()};
    for (size_t number; (number = round->finder->next++) < round->count;) {
        round->take(&worker, number);
        scratch_rewind(&worker.scratch, (struct scratch_mark){0});
    }
    scratch_release(&worker.scratch);
    scratch_release(&worker.passing);
    return NULL;
}

static void take_all(struct round round)
{
    round.finder->next = 0;
    run_in_parallel(work, &round, policy_threads(round.finder->load.policy), 0);
}

/* Marks the tables that a newer one of the same object differs from. That is all there is to go by
 * for tables that hold no checksums of their sources. */
static void find_superseded(struct finder *finder)
{
    const struct profile *profile = &finder->load.profile;
    bool *is_superseded = finder->is_superseded = xcalloc(profile->object_count, sizeof(bool));
    struct index by_path = {0};
    for (size_t i = 0; i < profile->object_count; i++) {
        const struct object *object = &profile->objects[i];
        if (!object->table.notebook.size)
            continue;
        uint64_t hash = index_hash_text(path_of(object));
        for (struct index_search at = index_search(&by_path, hash); index_next(&at);)
            is_superseded[object_is_newer(object, &profile->objects[at.item]) ? at.item : i] = true;
        index_add(&by_path, hash, i);
    }
    index_free(&by_path);
}

static void note_findings(struct finder *finder)
{
    struct words *notes = finder->search->notes;
    note_names(notes, &finder->recompiled,
               "counts from before the last compilation are left out; run the tests again");
    note_names(notes, &finder->without_gcno,
               "counts with no .gcno are left out; compile with --coverage, or name the build "
               "folder with --gcno-dir");
    note_names(notes, &finder->unread_dpi,
               "a .dpi in a build folder is read only if it is named as an input");
}

/* Lists the .gcno files, and returns the operands that may hold counts. */
static struct operands find_gcno_files(struct finder *finder)
{
    static const char *const suffixes[] = {".gcno", NULL};
    const struct operands *given = finder->search->operands;
    struct operands counted = {0};
    for (size_t i = 0; i < given->count; i++) {
        struct operand operand = given->items[i];
        operand.path = xstrdup(operand.path);
        if (!operand.is_folder && name_ends_with(operand.path, ".gcno"))
            memcpy(strrchr(operand.path, '.'), ".gcda", sizeof ".gcda");
        struct stat status;
        if (strcmp(operand.path, given->items[i].path) == 0 || stat(operand.path, &status) == 0)
            *APPEND(counted.items, counted.count) = operand;
        else
            free(operand.path);
    }
    struct walk *walk = walk_open(given, suffixes, NULL);
    /* CMake compiles a program of its own with the project's flags, to identify the compiler. */
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path))
        if (!entry.error && name_ends_with(entry.path, ".gcno") &&
            !name_ends_with(entry.path, "CompilerId.gcno"))
            words_add(&finder->gcno_files, entry.path);
    walk_close(walk);
    finder->gcno_found = finder->gcno_files.count;
    return counted;
}

void objects_search(struct object_search *search)
{
    struct finder finder = {search, .lock = PTHREAD_MUTEX_INITIALIZER};
    struct operands counted = find_gcno_files(&finder);
    finder.load =
        (struct load){.policy = &search->scope->policy,
                      .operands = &counted,
                      .is_silent = search->is_silent,
                      .hooks = {&finder, .wants = wants_file, .intercept = keep_builds_apart}};
    load_run(&finder.load);
    find_superseded(&finder);
    take_all((struct round){&finder, take_counted, finder.load.profile.object_count});
    take_all((struct round){&finder, take_uncounted, finder.gcno_files.count});

    /* A build that never ran is a usable input, unless some run was asked for. */
    struct input_stats *stats = &finder.load.stats;
    if (!stats->files[FATE_MERGED] && !stats->files[FATE_UNSELECTED] && !stats->files[FATE_SKIPPED])
        stats->files[FATE_MERGED] = finder.gcno_found;
    search->found_nothing =
        !stats->files[FATE_MERGED] && !stats->files[FATE_UNSELECTED] && !stats->files[FATE_SKIPPED];
    input_stats_add(&search->stats, stats);

    note_findings(&finder);
    for (size_t i = 0; i < counted.count; i++)
        free(counted.items[i].path);
    free(counted.items);
    free(finder.is_superseded);
    words_free(&finder.gcno_files);
    words_free(&finder.gcda_files);
    index_free(&finder.gcda_by_key);
    index_free(&finder.gcno_taken);
    load_free(&finder.load);
}
