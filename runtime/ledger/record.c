/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/ledger/record.h"

#include "counts/packed.h"

/* Makes room for every account, and starts with the earlier extras. */
static bool start_record(struct dyn_record *record, const struct dyn_record *earlier,
                         struct ledger *ledger)
{
    size_t most_extras = earlier->extra_count + ledger->count - ledger->own_count;
    record->extras = SCRATCH_ARRAY(&ledger->scratch, struct dyn_extra, most_extras);
    record->tallies = SCRATCH_ARRAY(&ledger->scratch, struct span, ledger->own_count + most_extras);
    if (!record->extras || !record->tallies)
        return false;
    for (size_t i = 0; i < earlier->extra_count; i++)
        record->extras[i] = earlier->extras[i];
    record->extra_count = earlier->extra_count;
    record->tally_count = ledger->own_count + record->extra_count;
    return true;
}

/* The number of an account's tally. An object from stock GCC is listed if it is not yet. */
static size_t place_of(struct dyn_record *record, const struct dyn_record *earlier,
                       const struct ledger *ledger, size_t index)
{
    if (index < ledger->own_count)
        return index;
    const struct account *account = &ledger->accounts[index];
    size_t extra = dyn_find_extra(earlier->extras, earlier->extra_count, account->id,
                                  index - ledger->own_count);
    if (extra < earlier->extra_count)
        return ledger->own_count + extra;
    record->extras[record->extra_count++] =
        (struct dyn_extra){.id = account->id, .table = account->table, .gcda_path = ""};
    return record->tally_count++;
}

static bool add_tally(struct span *packed, const struct tally *tally, struct scratch *scratch)
{
    if (!tally->words && !tally->value_count)
        return true;
    struct writer writer = {.scratch = scratch};
    if (!packed_write_sum(&writer, *packed, tally))
        return false;
    *packed = writer_span(&writer);
    return true;
}

static void add_summary(struct gcda_summary *sum, struct gcda_summary more)
{
    sum->runs = count_add(sum->runs, more.runs);
    sum->sum_max = count_add(sum->sum_max, more.sum_max);
}

bool record_finished(struct dyn_record *record, const struct dyn_record *earlier,
                     struct ledger *ledger)
{
    if (!start_record(record, earlier, ledger))
        return false;
    for (size_t i = 0; i < earlier->tally_count && i < record->tally_count; i++)
        record->tallies[i] = earlier->tallies[i];
    record->summary = earlier->summary;

    for (size_t i = 0; i < ledger->count; i++) {
        const struct account *account = &ledger->accounts[i];
        size_t place = place_of(record, earlier, ledger, i);
        struct gcda_summary more = ledger_unwritten_summary(ledger, account);
        if (place >= ledger->own_count)
            add_summary(&record->extras[place - ledger->own_count].summary, more);
        else if (i == 0)
            add_summary(&record->summary, more);
        if (!add_tally(&record->tallies[place], account->unwritten, &ledger->scratch))
            return false;
    }
    return true;
}

static bool add_corrections(struct dyn_record *record, const struct dyn_record *earlier,
                            struct ledger *ledger, const struct tally *unmapped, bool less_written)
{
    if (!start_record(record, earlier, ledger))
        return false;
    for (size_t i = 0; i < ledger->count; i++) {
        const struct account *account = &ledger->accounts[i];
        struct span *packed = &record->tallies[place_of(record, earlier, ledger, i)];
        struct tally correction;
        if (!ledger_correction(ledger, account, i < ledger->own_count ? &unmapped[i] : account->now,
                               less_written ? account->written : NULL, &correction) ||
            !add_tally(packed, &correction, &ledger->scratch))
            return false;
    }
    return true;
}

bool record_unwritten(struct dyn_record *record, const struct dyn_record *earlier,
                      struct ledger *ledger, const struct tally *unmapped)
{
    record->summary.runs = ledger->count ? 1 - ledger->accounts[0].summary_written.runs : 0;
    return add_corrections(record, earlier, ledger, unmapped, true);
}

bool record_whole_run(struct dyn_record *record, struct ledger *ledger,
                      const struct tally *unmapped)
{
    record->summary.runs = 1;
    return add_corrections(record, &(struct dyn_record){0}, ledger, unmapped, false);
}
