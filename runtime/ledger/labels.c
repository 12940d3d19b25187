/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/ledger/labels.h"

#include "base/pages.h"
#include "counts/derive.h"
#include "format/segment.h"
#include "runtime/modules/sections.h"

#include <string.h>

enum { WORD = sizeof(uint64_t), GROUP_WORDS = 16 };

/* To ask the kernel for a shard's holes pays only if they are more than 7 pages in 8. */
enum { SPARSE_SHARE = 8 };

struct shard_copy {
    struct shard_copy *next;
    const struct shard *shard;
    uint64_t *words;
    bool is_dense;
    bool is_numbered;
    uint64_t number, cell; /* As the log has them. */
};

static bool has_bit_counters(void)
{
    for (size_t i = 0; i < module_object_count(); i++) {
        struct cursor cursor = cursor_over(module_object_table(i));
        struct table table;
        const uint32_t *start = table.shape.start;
        if (table_read(&cursor, &table) && (start[COUNTER_IOR] != start[COUNTER_IOR + 1] ||
                                            start[COUNTER_CONDITIONS] != start[COUNTER_KINDS]))
            return true;
    }
    return false;
}

static bool start_log(struct labels *labels, struct shards *shards)
{
    labels->scratch.source = &pages_source;
    labels->writer.scratch = &labels->scratch;
    label_log_write_head(&labels->writer, shards->registry->labels.own);
    if (!has_bit_counters())
        return true;
    uint64_t *is_sum = SCRATCH_ARRAY(&labels->scratch, uint64_t, module_counter_words());
    labels->bits_so_far = is_sum ? shard_add_unowned(shards) : NULL;
    if (!labels->bits_so_far)
        return false;
    labels->is_sum = memset(is_sum, 1, module_counter_words() * WORD);
    for (size_t i = 0; i < module_unit_count(); i++) {
        struct counter_unit unit = module_unit(i);
        derive_clear_bits(&unit, is_sum);
    }
    return true;
}

/* One shard being compared. */
struct comparison {
    struct labels *labels;
    struct shard_copy *copy;
    size_t counter_words;
    size_t place; /* 1 more than the last changed word, or 0. */
    bool is_listed;
};

static uint64_t cell_of(const struct shard *shard)
{
    return shard->memory == SHARD_IN_FILE ? shard->cell : LABEL_LOG_NO_CELL;
}

static void list_shard(struct comparison *comparison)
{
    struct labels *labels = comparison->labels;
    struct shard_copy *copy = comparison->copy;
    if (!copy->is_numbered)
        copy->number = labels->numbered++;
    copy->is_numbered = comparison->is_listed = true;
    copy->cell = cell_of(copy->shard);
    label_log_begin_shard(&labels->writer, copy->number, copy->cell,
                          copy->shard == labels->bits_so_far);
}

/* Returns the word's difference, and brings the copy up to date. */
static uint64_t take_difference(const struct comparison *comparison, size_t word)
{
    const struct labels *labels = comparison->labels;
    uint64_t *counter = &comparison->copy->shard->counters[word];
    uint64_t *before = &comparison->copy->words[word];
    uint64_t now = __atomic_load_n(counter, __ATOMIC_RELAXED), difference = now - *before;
    if (!difference)
        return 0;
    if (labels->is_sum && word < comparison->counter_words && !labels->is_sum[word]) {
        labels->bits_so_far->counters[word] |= now;
        __atomic_fetch_and(counter, ~now, __ATOMIC_RELAXED);
    } else {
        *before = now;
    }
    return difference;
}

static void note_group(struct comparison *comparison, size_t first)
{
    struct labels *labels = comparison->labels;
    for (size_t word = first; word < first + GROUP_WORDS; word++) {
        uint64_t difference = take_difference(comparison, word);
        if (!difference)
            continue;
        if (!comparison->is_listed)
            list_shard(comparison);
        label_log_write_change(&labels->writer, word + 1 - comparison->place, difference);
        comparison->place = word + 1;
    }
}

typedef uint64_t word_pair __attribute__((vector_size(2 * WORD), may_alias));

/* Most of a cut's time goes here. */
static bool group_differs(const uint64_t *now, const uint64_t *before)
{
    const word_pair *a = (const word_pair *)now, *b = (const word_pair *)before;
    word_pair bits = {0};
#pragma GCC unroll GROUP_WORDS
    for (size_t i = 0; i < GROUP_WORDS / 2; i++)
        bits |= a[i] ^ b[i];
    return bits[0] | bits[1];
}

static void compare(struct comparison *comparison, struct shards *shards, struct scratch *passing)
{
    struct shard_copy *copy = comparison->copy;
    const struct shard *shard = copy->shard;
    const bool *blanks = shard->memory == SHARD_IN_FILE && !copy->is_dense
                             ? shards->backing->find_blanks(shards->backing, shard, passing)
                             : NULL;
    /* The shard's last word is its file's mark, which is listed only if the pool is full. */
    size_t size = shards->geometry.pool_offset + shard_pool_used(shard), pages = 0;
    size_t end = (size < shards->geometry.size ? size : shards->geometry.size) / WORD;
    for (size_t page = 0; page < end; page += DERIVE_PAGE_WORDS) {
        if (blanks && page < comparison->counter_words && blanks[page / DERIVE_PAGE_WORDS])
            continue;
        pages++;
        size_t stop = page + DERIVE_PAGE_WORDS < end ? page + DERIVE_PAGE_WORDS : end;
        const uint64_t *now = shard->counters, *before = copy->words;
        for (size_t word = page; word < stop; word += GROUP_WORDS)
            if (group_differs(now + word, before + word))
                note_group(comparison, word);
    }
    copy->is_dense = pages * DERIVE_PAGE_WORDS * SPARSE_SHARE >= end;
}

static void note_shard(struct labels *labels, struct shards *shards, struct shard_copy *copy,
                       struct scratch *passing)
{
    struct comparison comparison = {labels, copy, module_counter_words(), 0, false};
    if (copy->cell != cell_of(copy->shard))
        list_shard(&comparison);
    if (copy->shard != labels->bits_so_far)
        compare(&comparison, shards, passing);
    if (comparison.is_listed)
        label_log_end_shard(&labels->writer);
}

static bool add_copy(struct labels *labels, struct shard_copy **link, const struct shard *shard,
                     size_t size)
{
    struct shard_copy *copy = SCRATCH_ARRAY(&labels->scratch, struct shard_copy, 1);
    uint64_t *words = scratch_take(&labels->scratch, size, 1);
    if (!copy || !words)
        return false;
    *copy = (struct shard_copy){
        .next = *link, .shard = shard, .words = words, .cell = LABEL_LOG_NO_CELL};
    *link = copy;
    return true;
}

bool labels_cut(struct labels *labels, struct shards *shards, enum cut_cause cause,
                struct scratch *passing)
{
    struct writer *writer = &labels->writer;
    if (!writer->scratch && !start_log(labels, shards))
        writer->failed = true;
    size_t start = label_log_begin_cut(writer, cause, shards->registry->labels.now);
    struct scratch_mark mark = scratch_mark(passing);
    struct shard_copy **link = &labels->copies;
    for (const struct shard *shard = shards_newest(shards); shard->next && !writer->failed;
         shard = shard->next) {
        if ((!*link || (*link)->shard != shard) &&
            !add_copy(labels, link, shard, shards->geometry.size)) {
            writer->failed = true;
            break;
        }
        if (shard_is_deliverable(shard))
            note_shard(labels, shards, *link, passing);
        scratch_rewind(passing, mark);
        link = &(*link)->next;
    }
    segment_finish(writer, start);
    if (!writer->failed)
        labels->log = writer_span(writer);
    return !writer->failed;
}

void labels_release(struct labels *labels)
{
    if (!labels->scratch.source)
        return;
    scratch_release(&labels->scratch);
    *labels = (struct labels){0};
}
