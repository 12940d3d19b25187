/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The label in the file's identity has no stretches of its own for all that it counted. So if it is
 * selected, the share is the total less the others' stretches. Else it is a sum of stretches. */
#include "profile/label_share.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "counts/packed.h"
#include "counts/repair.h"
#include "format/label_log.h"
#include "profile/index.h"
#include "profile/stretches.h"

#include <string.h>

struct object_share {
    struct tally sums;
    size_t values_when_sorted;
    struct tally selected_bits, all_bits;
};

struct sharing {
    const struct selection *selection;
    struct object_share *objects;
    struct scratch *scratch;
    bool has_first_label;
    bool is_selected; /* The present stretch. */
    uint64_t sign;
};

static bool begin(void *context, const char *label)
{
    struct sharing *sharing = context;
    sharing->is_selected =
        label ? selection_has_label(sharing->selection, label) : sharing->has_first_label;
    sharing->sign = (uint64_t)sharing->is_selected - sharing->has_first_label;
    return sharing->sign != 0;
}

static void add_count(const struct sharing *sharing, int64_t *sum, int64_t count)
{
    *sum = (int64_t)((uint64_t)*sum + sharing->sign * (uint64_t)count);
}

static void take_arcs(void *context, const struct function_stretch *function)
{
    struct sharing *sharing = context;
    if (!sharing->sign)
        return;
    int64_t *words = tally_words(&sharing->objects[function->object].sums, sharing->scratch);
    for (uint32_t i = 0; i < function->words; i++)
        add_count(sharing, &words[function->first_word + i], function->counters[i]);
}

static void take_word(void *context, size_t object, uint32_t word, int64_t count)
{
    struct sharing *sharing = context;
    struct object_share *share = &sharing->objects[object];
    if (word < share->sums.shape.start[COUNTER_IOR]) {
        add_count(sharing, &tally_words(&share->sums, sharing->scratch)[word], count);
        return;
    }
    tally_words(&share->all_bits, sharing->scratch)[word] |= count;
    tally_words(&share->selected_bits, sharing->scratch)[word] |= sharing->is_selected ? count : 0;
}

static void take_value(void *context, size_t object, struct tally_value value)
{
    enum { WORTH_SORTING = 1024 };
    struct sharing *sharing = context;
    struct object_share *share = &sharing->objects[object];
    value.count *= (int64_t)sharing->sign;
    tally_append(&share->sums, value, sharing->scratch);
    if (share->sums.value_count < 2 * share->values_when_sorted + WORTH_SORTING)
        return;
    tally_normalise(&share->sums);
    share->values_when_sorted = share->sums.value_count;
}

static bool has_run(const struct table_function *function, const int64_t *words)
{
    for (uint32_t i = 0; i < function->words[COUNTER_ARCS]; i++)
        if (words[function->first[COUNTER_ARCS] + i])
            return true;
    return false;
}

/* A function's first run keeps its place in the order of the whole process. */
static void settle_unsummed(const struct sharing *sharing, const struct object_share *share,
                            const struct table *table, const int64_t *total)
{
    int64_t *words = share->sums.words;
    const int64_t *all = share->all_bits.words, *selected = share->selected_bits.words;
    for (uint32_t i = table->shape.start[COUNTER_IOR]; i < tally_size(&share->sums); i++) {
        int64_t unlogged = sharing->has_first_label ? ~(all ? all[i] : 0) : 0;
        words[i] = total[i] & (unlogged | (selected ? selected[i] : 0));
    }
    for (struct table_walk walk = table_walk(table); table_next(&walk);) {
        uint32_t word = walk.function.first[COUNTER_FIRST_RUN];
        if (walk.function.words[COUNTER_FIRST_RUN])
            words[word] = has_run(&walk.function, words) ? total[word] : 0;
    }
}

/* Returns the largest arc. */
static int64_t replace_counts(const struct sharing *sharing, struct object_share *share,
                              struct object *object)
{
    struct scratch *scratch = sharing->scratch;
    struct tally total = {.shape = object->table.shape};
    struct cursor packed = cursor_over(object->packed);
    object->packed = (struct span){0};
    if (!sharing->has_first_label && !share->sums.words)
        return 0;
    packed_add(&packed, &total, scratch);
    if (!total.words)
        return 0;
    tally_words(&share->sums, scratch);
    tally_normalise(&share->sums);
    if (sharing->has_first_label)
        tally_add(&share->sums, &total, scratch);
    settle_unsummed(sharing, share, &object->table, total.words);
    repair_trim(&object->table, &share->sums, scratch);

    struct writer writer = {.scratch = scratch};
    packed_write(&writer, &share->sums);
    object->packed = writer_span(&writer);
    return tally_largest_arc(&share->sums);
}

/* The run counts once, for the label with which it began. But to GCC a share with no run is empty.
 */
static void replace_all_counts(const struct sharing *sharing, struct contents *contents)
{
    int64_t largest = 0;
    struct row *row = contents->rows;
    row->work = 0;
    row->runs = sharing->has_first_label ? row->runs : 1;
    for (size_t i = 0; i < contents->object_count; i++) {
        int64_t arc = replace_counts(sharing, &sharing->objects[i], &contents->objects[i]);
        largest = arc > largest ? arc : largest;
        row->work = count_add(row->work, object_work(&contents->objects[i]));
    }
    for (size_t i = 0; i < contents->object_count; i++)
        contents->objects[i].summary = (struct gcda_summary){row->runs, largest};
}

/* Which of a file's labels are selected. */
struct chosen_labels {
    const char *first;
    bool has_unselected;
    uint64_t id;        /* Stands for the file and the selected labels. */
    struct run version; /* Of the whole file. */
    struct writer runs; /* That version for each selected label, under an id of its own. */
    struct index run_ids;
};

static void choose_label(struct chosen_labels *chosen, const struct selection *selection,
                         const char *label)
{
    if (!selection_has_label(selection, label)) {
        chosen->has_unselected = true;
        return;
    }
    struct span name = {(const void *)label, strlen(label) + 1};
    struct run run = chosen->version;
    run.id = checksum_after(run.id, name);
    if (index_has(&chosen->run_ids, run.id))
        return;
    index_add(&chosen->run_ids, run.id, 0);
    run_write(&chosen->runs, &run);
    chosen->first = chosen->first ? chosen->first : label;
    chosen->id = checksum_after(chosen->id, name);
}

bool label_share_take(struct contents *contents, const struct selection *selection,
                      struct scratch *scratch, struct fault *fault)
{
    if (!contents->manifest || !selection->labels.count)
        return true;
    struct row *row = contents->rows;
    struct chosen_labels chosen = {.id = contents->id,
                                   .version = *rows_list_runs(row, 1, scratch).items,
                                   .runs.scratch = scratch};
    struct cursor log = contents_labels(contents);
    label_log_read_head(&log);
    choose_label(&chosen, selection, row->identity.label);
    for (struct label_cut cut; label_log_next_cut(&log, &cut);)
        choose_label(&chosen, selection, cut.label);
    index_free(&chosen.run_ids);
    if (log.error)
        return fault_of_cursor(fault, &log);
    if (!chosen.first || !chosen.has_unselected)
        return true;

    struct sharing sharing = {
        selection, SCRATCH_ARRAY(scratch, struct object_share, contents->object_count), scratch,
        .has_first_label = selection_has_label(selection, row->identity.label)};
    for (size_t i = 0; i < contents->object_count; i++) {
        struct object_share *share = &sharing.objects[i];
        share->sums.shape = contents->objects[i].table.shape;
        share->selected_bits = share->all_bits = share->sums;
    }
    const struct stretch_visitor visitor = {&sharing, begin, take_arcs, take_word, take_value};
    log = contents_labels(contents);
    if (!stretches_replay(&log, &contents->dyn, contents->manifest, &visitor, scratch))
        return fault_of_cursor(fault, &log);
    replace_all_counts(&sharing, contents);
    row->identity.label = chosen.first;
    contents->id = chosen.id | 1;
    row->members = writer_span(&chosen.runs);
    row->is_share = true;
    return true;
}

char *label_share_find_overlap(const struct row *rows, size_t count)
{
    struct index shares = {0};
    for (size_t i = 0; i < count; i++)
        if (rows[i].is_share)
            index_add(&shares, rows[i].id, i);
    char *message = NULL;
    for (size_t i = 0; shares.count && !message && i < count; i++)
        if (!rows[i].is_share && index_has(&shares, rows[i].id))
            message =
                xasprintf("the inputs hold a run of %s, and again some of its labels; leave out "
                          "the .dpi that was made with --label",
                          rows[i].identity.module);
    index_free(&shares);
    return message;
}
