/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/subject.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/dyn.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void forget_inputs(void *context)
{
    struct subject *subject = context;
    ranks_clear(&subject->ranks);
    words_free(&subject->gcda_files);
    index_free(&subject->gcda_by_path);
    subject->own_files = 0;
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
    } else {
        subject->own_files++;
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

static void add_candidate(struct words *candidates, const char *folder, const char *gcda)
{
    size_t length = strlen(gcda) - (name_ends_with(gcda, ".gcda") ? strlen(".gcda") : 0);
    char *path =
        xasprintf("%s%s%.*s.gcno", folder ? folder : "", folder ? "/" : "", (int)length, gcda);
    if (access(path, F_OK) == 0)
        words_add(candidates, path);
    free(path);
}

/* Under -fprofile-dir, GCC packs the object's whole path into the file's name. */
static char *unpack_path(const char *path)
{
    const char *name = name_base(path);
    char *unpacked = xstrdup(strchr(name, '#') ? name : path);
    for (char *mark = unpacked; strchr(name, '#') && (mark = strchr(mark, '#'));)
        *mark = '/';
    return unpacked;
}

/* The .gcno files that may be an object's, the likeliest first. */
static struct words find_gcno_files(const struct subject *subject, const struct object *object)
{
    struct words found = {0};
    char *path = unpack_path(object->table.gcda_path);
    const struct words *folders = &subject->scope->gcno_folders;
    for (size_t i = 0; i < folders->count; i++)
        for (const char *tail = path; *tail; tail = strchrnul(tail + 1, '/'))
            add_candidate(&found, folders->items[i], tail);
    for (struct index_search at = index_search(&subject->gcda_by_path, object->path_hash);
         index_next(&at);)
        add_candidate(&found, NULL, subject->gcda_files.items[at.item]);
    /* A tree from GCOV_PREFIX or from the merge's -o repeats the compiler's paths below its top. */
    add_candidate(&found, *path == '/' ? NULL : "", path);
    free(path);
    return found;
}

static bool read_gcno(struct outline *outline, const char *path, struct scratch *scratch,
                      struct fault *fault)
{
    struct input input;
    if (!input_read(&input, path, scratch, fault))
        return false;
    if (input.kind != INPUT_GCNO)
        return fault_at(fault, 0, "this holds counts, not the compiler's notes");
    return outline_read_gcno(outline, input.contents, scratch, fault);
}

static uint32_t functions_present(const struct outline *outline)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < outline->function_count; i++)
        count += !function_is_left_out(&outline->functions[i].head);
    return count;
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
    uint32_t wanted = functions_present(&best);
    if (best.named || !wanted)
        return best;

    struct words files = find_gcno_files(subject, object);
    const char *readable = NULL, *damaged = NULL;
    struct fault fault = {0};
    for (size_t i = 0; i < files.count && best.named < wanted; i++) {
        struct outline outline = best;
        if (!read_gcno(&outline, files.items[i], scratch, &fault))
            damaged = files.items[i];
        else if (!readable || outline.named > best.named)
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

/* Threads find them in any order. */
static const char *first_gcda(const struct subject *subject)
{
    const char *first = subject->gcda_files.items[0];
    for (size_t i = 1; i < subject->gcda_files.count; i++)
        if (strcmp(subject->gcda_files.items[i], first) < 0)
            first = subject->gcda_files.items[i];
    return first;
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
    if (subject->own_files && subject->gcda_files.count)
        add_note(subject,
                 xasprintf("%s and any other .gcda files were added to .dyn or .dpi files, "
                           "so what was merged from those counts twice; name only one kind",
                           first_gcda(subject)));
    size_t count = subject->model.objects_sans_calls;
    if (count && subject->needs & WITH_CALLS)
        add_note(subject,
                 xasprintf("%zu object%s no record of call sites, so direct calls are missing "
                           "and indirect ones have no line; compile through arctally, run with "
                           "ARCTALLY_DIR and report on that",
                           count, count == 1 ? " has" : "s have"));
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
    return input_stats_report(&subject->load.stats, &subject->scope->policy);
}

void subject_free(struct subject *subject)
{
    forget_inputs(subject);
    words_free(&subject->notes);
    model_free(&subject->model);
    load_free(&subject->load);
}
