/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "counts/derive.h"

#include "counts/site.h"
#include "format/abi.h"
#include "format/layout.h"

/* A first-run time is a stamp, then the target's place among those that share the stamp. */
enum { PLACE_BITS = 16 };
#define LATEST_STAMP (UINT64_C(1) << 40)

struct derive_work {
    struct tally_value *by_id; /* Objects: `value` is the id, and `count` the index. */
    uint64_t *balances;        /* For each node of a routine, what flows in less what flows out. */
    size_t balance_capacity;
};

/* One layout being applied to one shard. */
struct pass {
    struct derivation *derivation;
    const struct derive_shard *shard;
    struct span ids;
    struct tally *tally; /* Of the last target. */
    uint32_t word;
    bool more;
};

static bool out_of_memory(struct cursor *cursor)
{
    return cursor_fail(cursor, "out of memory");
}

bool derive_are_zero(const struct derive_shard *shard, size_t first, size_t count)
{
    for (size_t end = first + count, stop; first < end; first = stop) {
        size_t page = first / DERIVE_PAGE_WORDS, page_end = (page + 1) * DERIVE_PAGE_WORDS;
        stop = end < page_end ? end : page_end;
        if (shard->blanks && shard->blanks[page])
            continue;
        const uint64_t *word = shard->counters + first, *last = shard->counters + stop;
        uint64_t bits = 0;
        for (; last - word >= 4 && !bits; word += 4)
            bits = word[0] | word[1] | word[2] | word[3];
        for (; word < last && !bits; word++)
            bits = *word;
        if (bits)
            return false;
    }
    return true;
}

static bool start_work(struct derivation *derivation)
{
    struct derive_work *work = SCRATCH_ARRAY(derivation->scratch, struct derive_work, 1);
    struct tally_value *by_id =
        SCRATCH_ARRAY(derivation->scratch, struct tally_value, derivation->object_count);
    if (!work || !by_id) {
        derivation->error = "out of memory";
        return false;
    }
    for (size_t i = 0; i < derivation->object_count; i++)
        by_id[i] = (struct tally_value){0, (int64_t)derivation->object_ids[i], (int64_t)i};
    tally_sort_values(by_id, derivation->object_count);
    work->by_id = by_id;
    derivation->work = work;
    return true;
}

static struct tally *find_object(const struct pass *pass, struct cursor *cursor, uint32_t number)
{
    struct cursor ids = cursor_over(pass->ids);
    cursor_span(&ids, number * sizeof(uint64_t));
    int64_t id = (int64_t)cursor_u64(&ids);

    const struct derivation *derivation = pass->derivation;
    const struct tally_value *by_id = derivation->work->by_id;
    size_t low = 0;
    for (size_t high = derivation->object_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (by_id[middle].value < id)
            low = middle + 1;
        else
            high = middle;
    }
    if (!ids.error && low < derivation->object_count && by_id[low].value == id)
        return &derivation->tallies[by_id[low].count];
    cursor_fail(cursor, "a layout names an object that is missing");
    return NULL;
}

static bool read_target(struct pass *pass, struct cursor *cursor)
{
    uint64_t code = cursor_varint(cursor);
    uint64_t folded = code >> 2;
    pass->word += (uint32_t)((folded >> 1) ^ (0 - (folded & 1)));
    pass->more = code & LAYOUT_MORE_TARGETS;
    if (code & LAYOUT_NEW_OBJECT)
        pass->tally = find_object(pass, cursor, cursor_below(cursor, UINT32_MAX));
    else if (!pass->tally)
        pass->tally = find_object(pass, cursor, 0);
    if (cursor->error || !pass->tally)
        return false;
    return pass->word < tally_size(pass->tally) ||
           cursor_fail(cursor, "a layout names a counter that is missing");
}

static void add_to_targets(struct pass *pass, struct cursor *cursor, uint64_t count, uint64_t time)
{
    do {
        if (!read_target(pass, cursor))
            return;
        if (!count)
            continue;
        int64_t *words = tally_words(pass->tally, pass->derivation->scratch);
        if (!words) {
            out_of_memory(cursor);
            return;
        }
        const uint32_t *start = pass->tally->shape.start;
        int64_t *word = &words[pass->word];
        if (pass->word < start[COUNTER_IOR])
            *word = count_add(*word, (int64_t)count);
        else if (pass->word >= start[COUNTER_FIRST_RUN] && pass->word < start[COUNTER_CONDITIONS] &&
                 (int64_t)count > 0)
            *word = count_combine(COUNTER_FIRST_RUN, *word, (int64_t)time++);
        if (pass->derivation->notice)
            pass->derivation->notice(pass->derivation, pass->tally, pass->word);
    } while (pass->more);
}

/* A thread may have been stopped between its first count and its stamp. */
static uint64_t time_of(uint64_t stamp)
{
    return (stamp && stamp < LATEST_STAMP ? stamp : LATEST_STAMP) << PLACE_BITS;
}

static uint64_t *zeroed_balances(struct derivation *derivation, size_t nodes)
{
    struct derive_work *work = derivation->work;
    if (nodes > work->balance_capacity) {
        work->balances = SCRATCH_ARRAY(derivation->scratch, uint64_t, 2 * nodes);
        work->balance_capacity = work->balances ? 2 * nodes : 0;
    }
    for (size_t i = 0; work->balances && i < nodes; i++)
        work->balances[i] = 0;
    return work->balances;
}

/* A first run on an arc with no stamp comes after all those that have one. */
static void derive_routine(struct pass *pass, struct cursor *cursor, const uint64_t *words,
                           size_t word_count)
{
    uint32_t nodes = cursor_count(cursor);
    uint32_t chords = cursor_count(cursor);
    uint64_t *balances = zeroed_balances(pass->derivation, nodes + 1);
    if (!balances) {
        out_of_memory(cursor);
        return;
    }
    const uint64_t late = time_of(0);
    for (size_t used = 0; chords > 0 && !cursor->error; chords--) {
        uint32_t head = cursor_below(cursor, (uint64_t)nodes << 2);
        uint32_t to = cursor_below(cursor, nodes);
        bool stamped = head & LAYOUT_STAMPED;
        if (word_count - used < 1U + stamped) {
            cursor_fail(cursor, "a routine has more chords than words");
            return;
        }
        uint64_t count = stamped ? 0 - words[used++] : words[used++];
        uint64_t time = stamped ? time_of(words[used++]) : late;
        balances[head >> 2] -= count;
        balances[to] += count;
        if (head & LAYOUT_HAS_TARGETS)
            add_to_targets(pass, cursor, count, time);
    }
    for (uint32_t node = nodes; node-- > 1 && !cursor->error;) {
        uint32_t head = cursor_below(cursor, 2 * (uint64_t)node + 2);
        balances[node - (head >> 1)] += balances[node];
        add_to_targets(pass, cursor, head & LAYOUT_TO_PARENT ? balances[node] : 0 - balances[node],
                       late);
    }
}

static void derive_slot(struct pass *pass, struct cursor *cursor, const uint64_t *words,
                        uint32_t count)
{
    if (!read_target(pass, cursor))
        return;
    struct tally *tally = pass->tally;
    unsigned kind = tally_kind_of(tally, pass->word);
    bool is_site = counter_has_values(kind);
    if (tally->shape.start[kind + 1] - pass->word < (is_site ? TOPN_WORDS : count) ||
        (is_site &&
         (count != ABI_SITE_WORDS || (pass->word - tally->shape.start[kind]) % TOPN_WORDS))) {
        cursor_fail(cursor, "a slot does not fit its counter");
    } else if (!tally_words(tally, pass->derivation->scratch)) {
        out_of_memory(cursor);
    } else if (!is_site) {
        int64_t *sums = &tally->words[pass->word];
        for (uint32_t i = 0; i < count; i++) /* Sums of addresses wrap, as libgcov's do. */
            sums[i] = kind == COUNTER_AVERAGE ? (int64_t)((uint64_t)sums[i] + words[i])
                                              : count_combine(kind, sums[i], (int64_t)words[i]);
    } else if (!site_derive(pass->derivation, pass->shard, words, tally, pass->word)) {
        cursor_fail(cursor, pass->derivation->error);
    }
}

static struct span read_head(struct cursor *cursor)
{
    if (cursor_varint(cursor) != LAYOUT_FORMAT)
        cursor_fail(cursor, "a layout is of an unknown format");
    return cursor_span(cursor, cursor_count(cursor) * sizeof(uint64_t));
}

struct record {
    bool is_slot;
    uint32_t first, words;
    struct cursor body;
};

/* Start with zeros. */
static bool next_record(struct cursor *cursor, const struct counter_unit *unit,
                        struct record *record)
{
    if (!cursor_left(cursor))
        return false;
    record->first += record->words;
    uint32_t head = cursor_below(cursor, 2 * (uint64_t)(unit->words - record->first) + 2);
    record->words = head >> 1;
    record->is_slot = head & LAYOUT_SLOT;
    if (record->is_slot) {
        record->body = *cursor;
        if (cursor_varint(cursor) & LAYOUT_NEW_OBJECT)
            cursor_varint(cursor);
    } else {
        record->body = cursor_over(cursor_blob(cursor));
    }
    return !cursor->error;
}

static bool derive_unit(struct derivation *derivation, const struct derive_shard *shard,
                        const struct counter_unit *unit)
{
    const uint64_t *counters = shard->counters + unit->first_word;
    if (derive_are_zero(shard, unit->first_word, unit->words))
        return true;
    struct cursor cursor = cursor_over(unit->layout);
    struct span ids = read_head(&cursor);
    for (struct record record = {0}; next_record(&cursor, unit, &record);) {
        const uint64_t *words = counters + record.first;
        if (derive_are_zero(shard, (size_t)unit->first_word + record.first, record.words))
            continue;
        struct pass pass = {.derivation = derivation, .shard = shard, .ids = ids};
        if (record.is_slot)
            derive_slot(&pass, &record.body, words, record.words);
        else
            derive_routine(&pass, &record.body, words, record.words);
        cursor_join(&cursor, &record.body);
    }
    derivation->error = cursor.error;
    return !cursor.error;
}

bool derive_shard(struct derivation *derivation, const struct derive_shard *shard)
{
    if (!derivation->work && !start_work(derivation))
        return false;
    for (size_t i = 0; i < derivation->unit_count; i++) {
        const struct counter_unit *unit = &derivation->units[i];
        if ((uint64_t)unit->first_word + unit->words > shard->words) {
            derivation->error = "a block of counters lies outside its shard";
            return false;
        }
        if (!derive_unit(derivation, shard, unit))
            return false;
    }
    return true;
}

struct derive_record *derive_list_records(struct derivation *derivation,
                                          const struct counter_unit *unit, size_t *count)
{
    struct derive_record *list =
        SCRATCH_ARRAY(derivation->scratch, struct derive_record, unit->words);
    struct cursor cursor = cursor_over(unit->layout);
    struct span ids = read_head(&cursor);
    if (!list || (!derivation->work && !start_work(derivation)))
        out_of_memory(&cursor);
    for (struct record record = {0}; list && next_record(&cursor, unit, &record);) {
        struct span body = {record.body.next, cursor_left(&record.body)};
        struct pass pass = {.derivation = derivation, .ids = ids};
        bool has_kind = record.is_slot && read_target(&pass, &record.body);
        if (cursor_join(&cursor, &record.body) && record.words)
            list[(*count)++] = (struct derive_record){
                (size_t)unit->first_word + record.first,
                record.words,
                has_kind ? tally_kind_of(pass.tally, pass.word) : COUNTER_ARCS,
                record.is_slot,
                ids,
                body};
    }
    derivation->error = cursor.error ? cursor.error : derivation->error;
    return list;
}

void derive_one_record(struct derivation *derivation, const struct derive_shard *shard,
                       const struct derive_record *record, const uint64_t *words)
{
    struct pass pass = {.derivation = derivation, .shard = shard, .ids = record->ids};
    struct cursor body = cursor_over(record->body);
    if (record->is_slot)
        derive_slot(&pass, &body, words, record->words);
    else
        derive_routine(&pass, &body, words, record->words);
    uint32_t changed = !record->is_slot ? 0 : counter_has_values(record->kind) ? 1 : record->words;
    for (uint32_t i = 0; !body.error && derivation->notice && i < changed; i++)
        derivation->notice(derivation, pass.tally, pass.word + i);
    derivation->error = body.error ? body.error : derivation->error;
}

bool derive_finish(struct derivation *derivation)
{
    /* Each `value` is a time, and each `count` an object and a word. */
    struct tally times = {0};
    for (size_t i = 0; i < derivation->object_count; i++) {
        struct tally *tally = &derivation->tallies[i];
        tally_normalise(tally);
        const uint32_t *start = tally->shape.start;
        for (uint32_t word = start[COUNTER_FIRST_RUN];
             tally->words && word < start[COUNTER_FIRST_RUN + 1]; word++) {
            struct tally_value time = {0, tally->words[word], (int64_t)(i << 32 | word)};
            if (time.value && !tally_append(&times, time, derivation->scratch)) {
                derivation->error = "out of memory";
                return false;
            }
        }
    }
    tally_sort_values(times.values, times.value_count);
    /* A forked child's order goes on from its parent's. */
    int64_t first = times.value_count ? times.values[0].value >> PLACE_BITS : 1;
    first = first < (int64_t)LATEST_STAMP ? first : 1;
    for (size_t i = 0; i < times.value_count; i++) {
        int64_t place = times.values[i].count;
        derivation->tallies[place >> 32].words[(uint32_t)place] = first + (int64_t)i;
    }
    return true;
}

void derive_clear_bits(const struct counter_unit *unit, uint64_t *counters)
{
    struct cursor cursor = cursor_over(unit->layout);
    read_head(&cursor);
    for (struct record record = {0}; next_record(&cursor, unit, &record);) {
        if (!record.is_slot || !(cursor_varint(&record.body) & LAYOUT_HOLDS_BITS))
            continue;
        uint64_t *words = counters + unit->first_word + record.first;
        for (uint32_t i = 0; i < record.words; i++)
            if (words[i]) /* Leaves untouched pages so. */
                words[i] = 0;
    }
}
