/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/stretches.h"

#include "base/number.h"
#include "cli/memory.h"
#include "counts/derive.h"
#include "format/abi.h"
#include "format/label_log.h"
#include "profile/stretch_arcs.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORD = sizeof(uint64_t),
    POOL_ALIGNMENT_WORDS = 8,
    TABLE_WORDS = sizeof(struct abi_values) / WORD
};

/* A shard as it was at the last cut. */
struct replayed_shard {
    uint64_t *words;
    size_t size; /* Words that have memory. The rest are zero. */
    uint64_t cell;
    bool holds_bits;
};

struct change {
    uint64_t word, difference;
};

struct stretch {
    const char *label;
    struct cursor shards;
    bool is_dropped;
};

struct replay {
    struct derivation derivation; /* First, for `notice`. Its tallies are the pending counts. */
    const struct manifest *manifest;
    const struct stretch_visitor *visitor;
    struct stretch_arcs arcs;
    struct scratch passing;
    size_t pool_word, most_words;

    /* For each counter: 1 more than its unit's number until that is listed, and then its record. */
    uint32_t *unit_of_word;
    const struct derive_record **record_of_word;

    struct replayed_shard *shards;
    size_t shard_count;
    struct change *changes; /* Of one shard in one stretch. */
    size_t change_count, change_capacity;

    bool wants_sums, wants_values, wants_bits;
    int64_t sign; /* Of what is being derived. */
};

/* Arcs wait for the end of the stretch. All else is passed on at once. */
static void notice(struct derivation *derivation, struct tally *tally, uint32_t word)
{
    struct replay *replay = (struct replay *)derivation;
    const struct stretch_visitor *visitor = replay->visitor;
    size_t object = (size_t)(tally - derivation->tallies);
    unsigned kind = tally_kind_of(tally, word);
    if (kind == COUNTER_ARCS) {
        stretch_arcs_touch(&replay->arcs, object, word);
        return;
    }
    uint64_t count = (uint64_t)tally->words[word] * (uint64_t)replay->sign;
    if (visitor->word && count && kind != COUNTER_FIRST_RUN)
        visitor->word(visitor->context, object, word, (int64_t)count);
    for (struct tally_value *value = tally->values; tally->value_count; tally->value_count--) {
        value->count *= replay->sign;
        visitor->value(visitor->context, object, *value++);
    }
    tally->words[word] = 0;
}

static const struct derive_record *record_at(struct replay *replay, uint64_t word)
{
    if (word >= replay->manifest->counter_words)
        return NULL;
    if (replay->record_of_word[word] || !replay->unit_of_word[word])
        return replay->record_of_word[word];
    size_t count = 0;
    const struct counter_unit *unit = &replay->manifest->units[replay->unit_of_word[word] - 1];
    const struct derive_record *records = derive_list_records(&replay->derivation, unit, &count);
    memset(&replay->unit_of_word[unit->first_word], 0, unit->words * sizeof(uint32_t));
    for (const struct derive_record *record = records; count--; record++) {
        for (size_t i = record->first_word; i < record->first_word + record->words; i++)
            replay->record_of_word[i] = record;
    }
    return replay->record_of_word[word];
}

static void lengthen(struct replayed_shard *shard, size_t size)
{
    if (shard->words && size <= shard->size)
        return;
    size = size > 2 * shard->size ? size : 2 * shard->size;
    uint64_t *words = xcalloc(size, WORD);
    if (shard->words)
        memcpy(words, shard->words, shard->size * WORD);
    free(shard->words);
    shard->words = words;
    shard->size = size;
}

/* A site's values are what it holds after the stretch, less what it held before. */
static void derive_sites(struct replay *replay, const struct replayed_shard *shard, int64_t sign)
{
    const struct derive_shard view = {.pool = {(const uint8_t *)(shard->words + replay->pool_word),
                                               (shard->size - replay->pool_word) * WORD}};
    const struct derive_record *last = NULL;
    replay->sign = sign;
    for (size_t i = 0; i < replay->change_count; i++) {
        const struct derive_record *record = record_at(replay, replay->changes[i].word);
        if (record && record != last && counter_has_values(record->kind))
            derive_one_record(&replay->derivation, &view, record,
                              shard->words + record->first_word);
        last = record;
    }
    replay->sign = 1;
}

static bool holds_bits(const struct derive_record *record)
{
    return record && !counter_is_sum(record->kind) && record->kind != COUNTER_FIRST_RUN;
}

/* The other records are linear, so their differences can be derived as they are. */
static void derive_differences(struct replay *replay, struct replayed_shard *shard)
{
    const struct change *change = replay->changes, *end = change + replay->change_count;
    struct scratch_mark mark = scratch_mark(&replay->passing);
    while (change < end) {
        const struct derive_record *record = record_at(replay, change->word);
        if (!record) {
            shard->words[change->word] += change->difference;
            change++;
            continue;
        }
        uint64_t *words = SCRATCH_ARRAY(&replay->passing, uint64_t, record->words);
        for (; change < end && change->word < record->first_word + record->words; change++) {
            words[change->word - record->first_word] = change->difference;
            shard->words[change->word] += holds_bits(record) ? 0 : change->difference;
        }
        if (holds_bits(record) ? replay->wants_bits
                               : replay->wants_sums && !counter_has_values(record->kind))
            derive_one_record(&replay->derivation, NULL, record, words);
        scratch_rewind(&replay->passing, mark);
    }
}

/* Each loop fetches what the next will need, so that the cache misses overlap. */
static void prefetch_records(struct replay *replay, const struct replayed_shard *shard)
{
    const struct change *changes = replay->changes;
    size_t count = 0;
    for (; count < replay->change_count && changes[count].word < replay->manifest->counter_words;
         count++) {
        __builtin_prefetch(&replay->record_of_word[changes[count].word]);
        __builtin_prefetch(&shard->words[changes[count].word]);
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(replay->record_of_word[changes[i].word]);
    for (size_t i = 0; i < count; i++)
        if (replay->record_of_word[changes[i].word])
            __builtin_prefetch(replay->record_of_word[changes[i].word]->body.bytes);
}

static void apply_changes(struct replay *replay, struct replayed_shard *shard)
{
    if (!replay->change_count)
        return;
    /* A table of values may end in words that have never changed. */
    size_t last = replay->changes[replay->change_count - 1].word;
    lengthen(shard, (last > replay->pool_word ? last : replay->pool_word) + TABLE_WORDS);
    prefetch_records(replay, shard);
    if (replay->wants_values)
        derive_sites(replay, shard, -1);
    derive_differences(replay, shard);
    if (replay->wants_values)
        derive_sites(replay, shard, 1);
    replay->change_count = 0;
}

static void add_change(struct replay *replay, struct change change)
{
    if (replay->change_count == replay->change_capacity) {
        replay->change_capacity = 2 * replay->change_capacity + 1;
        replay->changes = xreallocarray(replay->changes, replay->change_capacity, sizeof change);
    }
    replay->changes[replay->change_count++] = change;
}

static void begin_stretch(struct replay *replay, const char *label, bool is_dropped)
{
    const struct stretch_visitor *visitor = replay->visitor;
    bool wants_values = !is_dropped && visitor->begin(visitor->context, label);
    replay->wants_bits = !is_dropped && visitor->word;
    replay->wants_sums = !is_dropped && label;
    replay->wants_values = wants_values && label && visitor->value;
}

static void replay_logged(struct replay *replay, struct cursor *cursor)
{
    for (struct shard_changes logged; label_log_next_shard(cursor, &logged);) {
        if (logged.number > replay->shard_count) {
            cursor_fail(cursor, "a label's shard is out of order");
            return;
        }
        if (logged.number == replay->shard_count)
            *APPEND(replay->shards, replay->shard_count) = (struct replayed_shard){0};
        struct replayed_shard *shard = &replay->shards[logged.number];
        shard->cell = logged.cell;
        shard->holds_bits = logged.holds_bits;
        while (label_log_next_change(cursor, replay->most_words, &logged))
            add_change(replay, (struct change){logged.word, logged.difference});
        apply_changes(replay, shard);
    }
}

/* The stretch that a running or killed process has not closed is what its cells have gained. */
static void replay_open(struct replay *replay, const struct dyn *dyn)
{
    for (uint64_t cell = 0; dyn->cells.offset + cell * dyn->cells.stride < dyn->file.size; cell++) {
        struct span memory = dyn_shard_in(dyn, cell);
        struct replayed_shard unseen = {0}, *shard = &unseen;
        for (size_t i = 0; i < replay->shard_count; i++)
            shard = replay->shards[i].cell == cell ? &replay->shards[i] : shard;
        const uint64_t *now = (const void *)memory.bytes;
        size_t size = shard->holds_bits ? 0 : memory.size / WORD;
        for (size_t word = 0; word < size; word++) {
            uint64_t before = word < shard->size ? shard->words[word] : 0;
            if (now[word] != before)
                add_change(replay, (struct change){word, now[word] - before});
        }
        apply_changes(replay, shard);
        free(unseen.words);
    }
}

/* `label` gets the one that is in force after the last cut. */
static struct stretch *list_stretches(struct cursor *log, size_t *count, const char **label)
{
    struct stretch *stretches = NULL;
    size_t safe = 0; /* So many are beyond the reach of a reset, or dropped already. */
    label_log_read_head(log);
    for (struct label_cut cut; label_log_next_cut(log, &cut); *label = cut.label) {
        *APPEND(stretches, *count) = (struct stretch){*label, cut.shards, false};
        for (; cut.cause != CUT_FOR_LABEL && safe < *count; safe++)
            stretches[safe].is_dropped = cut.cause == CUT_FOR_RESET;
    }
    return stretches;
}

static void start(struct replay *replay, struct scratch *scratch)
{
    const struct manifest *manifest = replay->manifest;
    struct tally *pending = SCRATCH_ARRAY(scratch, struct tally, manifest->object_count);
    for (size_t i = 0; i < manifest->object_count; i++)
        pending[i].shape = manifest->tables[i].shape;
    replay->derivation = (struct derivation){.object_ids = manifest->object_ids,
                                             .tallies = pending,
                                             .object_count = manifest->object_count,
                                             .scratch = scratch,
                                             .notice = notice};
    replay->arcs = (struct stretch_arcs){manifest, pending, scratch, .passing = &replay->passing};
    size_t words = manifest->counter_words;
    replay->pool_word = round_up(words, POOL_ALIGNMENT_WORDS);
    /* Every site may have a table, and the shard is rounded up to the largest page. */
    replay->most_words =
        replay->pool_word + (1 << 16) / WORD + (words / ABI_SITE_WORDS + 1) * TABLE_WORDS;
    replay->unit_of_word = SCRATCH_ARRAY(scratch, uint32_t, words);
    replay->record_of_word = SCRATCH_ARRAY(scratch, const struct derive_record *, words);
    for (size_t i = 0; i < manifest->unit_count; i++) {
        const struct counter_unit *unit = &manifest->units[i];
        if ((uint64_t)unit->first_word + unit->words > words)
            replay->derivation.error = "a block of counters lies outside its shard";
        for (uint32_t word = 0; !replay->derivation.error && word < unit->words; word++)
            replay->unit_of_word[unit->first_word + word] = (uint32_t)i + 1;
    }
}

bool stretches_replay(struct cursor *log, const struct dyn *dyn, const struct manifest *manifest,
                      const struct stretch_visitor *visitor, struct scratch *scratch)
{
    struct replay replay = {
        .manifest = manifest, .visitor = visitor, .passing = heap_scratch(), .sign = 1};
    start(&replay, scratch);
    size_t count = 0;
    const char *open_label = NULL;
    struct stretch *stretches = list_stretches(log, &count, &open_label);
    bool is_open = dyn->cells.stride != 0;
    for (size_t i = 0; i < count && !log->error && !replay.derivation.error; i++) {
        begin_stretch(&replay, stretches[i].label, stretches[i].is_dropped);
        replay_logged(&replay, &stretches[i].shards);
        if (cursor_join(log, &stretches[i].shards) && replay.wants_sums)
            stretch_arcs_hand_over(&replay.arcs, visitor, i + 1 == count && !is_open);
    }
    if (is_open && open_label && !log->error && !replay.derivation.error) {
        begin_stretch(&replay, open_label, false);
        replay_open(&replay, dyn);
        stretch_arcs_hand_over(&replay.arcs, visitor, true);
    }
    if (replay.derivation.error)
        cursor_fail(log, replay.derivation.error);

    for (size_t i = 0; i < replay.shard_count; i++)
        free(replay.shards[i].words);
    free(replay.shards);
    free(replay.changes);
    free(stretches);
    scratch_release(&replay.passing);
    return !log->error;
}
