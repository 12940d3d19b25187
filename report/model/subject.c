/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/subject.h"

#include "cli/memory.h"
#include "format/dyn.h"
#include "profile/scattered_spools.h"
#include "report/model/gcno_search.h"

#include <stdlib.h>
#include <string.h>

static void forget_inputs(void *context)
{
    struct subject *subject = context;
    ranks_clear(&subject->ranks);
    words_free(&subject->gcda_files);
    index_free(&subject->gcda_by_path);
}

static void take_input(void *context, const struct contents *contents)
{
    struct subject *subject = context;
    if (contents->input.kind == INPUT_DYN && subject->needs & WITH_PORTIONS)
        ranks_take(&subject->ranks, contents);
    pthread_mutex_lock(&subject->ranks.lock);
    if (contents->input.kind == INPUT_GCDA && contents->object_count) {
        index_add(&subject->gcda_by_path, contents->objects->path_hash, subject->gcda_files.count);
        words_add(&subject->gcda_files, contents->input.path);
    }
    pthread_mutex_unlock(&subject->ranks.lock);
}

struct subject subject_start(const struct scope *scope, const struct operands *operands,
                             unsigned needs)
{
    static const char *const only_dyn[] = {DYN_SUFFIX, NULL};
    return (struct subject){
        .scope = scope,
        .needs = needs,
        .load = {&scope->policy, operands, needs & ONLY_DYN ? only_dyn : NULL},
        .model = model_start(&scope->policy.renaming, needs & WITH_CALLS),
        .ranks = {.lock = PTHREAD_MUTEX_INITIALIZER},
    };
}

static struct words find_gcno_files(const struct subject *subject, const struct object *object)
{
    struct words found = {0};
    for (struct index_search at = index_search(&subject->gcda_by_path, object->path_hash);
         index_next(&at);)
        words_add(&found, subject->gcda_files.items[at.item]);
    struct words candidates =
        gcno_candidates(object->table.gcda_path, &subject->scope->gcno_folders, &found);
    words_free(&found);
    return candidates;
}

/* Objects with functions that have no name, and an example of each kind. */
struct gaps {
    size_t missing, stale;
    const char *missing_gcda;
    char *stale_gcno;
};

static struct outline find_outline(struct subject *subject, const struct object *object,
                                   struct scratch *scratch, struct gaps *gaps)
{
    struct outline best = outline_of_table(&object->table, scratch);
    uint32_t wanted = outline_functions_present(&best);
    if (best.named || !wanted)
        return best;

    struct words files = find_gcno_files(subject, object);
    const char *readable = NULL, *damaged = NULL;
    struct fault fault = {0};
    for (size_t i = 0; i < files.count && best.named < wanted; i++) {
        struct outline outline;
        int64_t modified;
        if (!gcno_load(files.items[i], &outline, &modified, scratch, &fault)) {
            damaged = files.items[i];
            continue;
        }
        outline = outline_for_table(&outline, &object->table, scratch);
        if (!readable || outline.named > best.named)
            best = outline, readable = files.items[i];
    }
    if (damaged && !readable)
        input_stats_skip(&subject->load.stats, damaged, &fault);
    if (!readable && !gaps->missing++)
        gaps->missing_gcda = object->table.gcda_path;
    if (readable && best.named < wanted && !gaps->stale++)
        gaps->stale_gcno = xstrdup(readable);
    fault_clear(&fault);
    words_free(&files);
    return best;
}

static void add_note(struct subject *subject, char *note)
{
    words_add(&subject->notes, note);
    free(note);
}

#define WHAT_IS_LOST "no names, lines, calls or blocks, and their heat is the sum of their counters"

static void note_gaps(struct subject *subject, const struct gaps *gaps)
{
    if (gaps->missing)
        add_note(subject,
                 xasprintf("found no usable .gcno for %zu object%s, such as %s: their functions "
                           "have " WHAT_IS_LOST "; name the build folder with --gcno-dir, compile "
                           "with -ftest-coverage too, or run with ARCTALLY_DIR and report on that",
                           gaps->missing, plural(gaps->missing), gaps->missing_gcda));
    if (gaps->stale)
        add_note(subject, xasprintf("the .gcno of %zu object%s, such as %s, is of another build: "
                                    "the functions that changed have " WHAT_IS_LOST
                                    "; run the program again",
                                    gaps->stale, plural(gaps->stale), gaps->stale_gcno));
    size_t count = subject->model.objects_sans_calls;
    if (count && subject->needs & WITH_CALLS) {
        add_note(subject,
                 xasprintf("%zu object%s no record of call sites, so direct calls are missing "
                           "and indirect ones have no line; compile through arctally, run with "
                           "ARCTALLY_DIR and report on that",
                           count, count == 1 ? " has" : "s have"));
        subject->calls_note = subject->notes.items[subject->notes.count - 1];
    }
}

void subject_read(struct subject *subject)
{
    struct load *load = &subject->load;
    load->hooks = (struct load_hooks){subject, .begin = forget_inputs, .take = take_input};
    load_run(load);

    struct gaps gaps = {0};
    struct scratch scratch = heap_scratch();
    for (size_t i = 0; i < load->profile.object_count; i++) {
        const struct object *object = &load->profile.objects[i];
        struct outline outline = find_outline(subject, object, &scratch, &gaps);
        model_add(&subject->model, object, &outline);
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
    model_finish(&subject->model);
    ranks_finish(&subject->ranks, &load->profile, &subject->model);
    note_gaps(subject, &gaps);
    free(gaps.stale_gcno);
}

bool subject_report(struct subject *subject)
{
    warn_of_scattered_spools(subject->load.operands);
    return input_stats_report(&subject->load.stats, &subject->scope->policy);
}

void subject_free(struct subject *subject)
{
    forget_inputs(subject);
    words_free(&subject->notes);
    model_free(&subject->model);
    load_free(&subject->load);
}
