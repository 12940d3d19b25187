/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Each reading copies what must last into its own scratch, and the one before becomes the spare. So
 * memory does not grow with the flushes, and the only flush of a short run copies nothing. */
#include "runtime/ledger/ledger.h"

#include "base/pages.h"
#include "counts/repair.h"

static const struct tally nothing;

static bool is_unused(const struct tally *tally)
{
    return !tally->words && !tally->value_count;
}

/* Null when memory has run out. */
static struct tally *sum_of(const struct tally_shape *shape, const struct tally *a,
                            const struct tally *b, struct scratch *scratch)
{
    struct tally *sum = SCRATCH_ARRAY(scratch, struct tally, 1);
    if (!sum)
        return NULL;
    sum->shape = *shape;
    return tally_add(sum, a, scratch) && tally_add(sum, b, scratch) ? sum : NULL;
}

static const struct tally *copy_of(const struct tally *tally, struct scratch *scratch)
{
    return is_unused(tally) ? &nothing : sum_of(&tally->shape, tally, &nothing, scratch);
}

static bool carry_over(struct account *account, const struct account *old, struct scratch *scratch)
{
    account->at_reset = copy_of(old->at_reset, scratch);
    account->before_reset = copy_of(old->before_reset, scratch);
    account->inherited = copy_of(old->inherited, scratch);
    account->written = copy_of(old->written, scratch);
    account->flushed =
        old->flushed == old->written ? account->written : copy_of(old->flushed, scratch);
    account->summary_written = old->summary_written;
    account->unwritten = &nothing;
    account->written_next = account->written;
    return account->at_reset && account->before_reset && account->inherited && account->written &&
           account->flushed;
}

void ledger_restart(struct ledger *ledger, struct gcda_summary written)
{
    *ledger = (struct ledger){
        .first_summary = written, .scratch = ledger->scratch, .spare = ledger->spare};
    ledger->scratch.source = ledger->spare.source = &pages_source;
}

void ledger_release(struct ledger *ledger)
{
    ledger_restart(ledger, (struct gcda_summary){0});
    scratch_release(&ledger->scratch);
    scratch_release(&ledger->spare);
}

struct scratch *ledger_spare(struct ledger *ledger)
{
    scratch_clear(&ledger->spare);
    return &ledger->spare;
}

bool ledger_enter(struct ledger *ledger, struct account *accounts, size_t count, size_t own_count)
{
    struct account blank = {.at_reset = &nothing,
                            .before_reset = &nothing,
                            .inherited = &nothing,
                            .flushed = &nothing,
                            .written = &nothing};
    for (size_t i = 0; i < count; i++) {
        blank.summary_written = i < own_count ? ledger->first_summary : (struct gcda_summary){0};
        const struct account *old = i < ledger->count ? &ledger->accounts[i] : &blank;
        if (!carry_over(&accounts[i], old, &ledger->spare))
            return false;
    }
    *ledger = (struct ledger){.accounts = accounts,
                              .count = count,
                              .own_count = own_count,
                              .scratch = ledger->spare,
                              .spare = ledger->scratch};
    return true;
}

void ledger_inherit(struct ledger *ledger, const struct tally *tallies)
{
    for (size_t i = 0; i < ledger->own_count; i++)
        ledger->accounts[i].inherited = ledger->accounts[i].flushed = &tallies[i];
}

void account_table(const struct account *account, struct table *table)
{
    struct cursor cursor = cursor_over(account->table);
    table_read(&cursor, table);
}

/* It may be `now` itself. Null when memory has run out. */
static struct tally *total_of(const struct account *account, struct scratch *scratch)
{
    if (is_unused(account->at_reset) && is_unused(account->before_reset))
        return account->now;
    struct tally *total = SCRATCH_ARRAY(scratch, struct tally, 1);
    return total && tally_subtract(total, account->now, account->at_reset, scratch) &&
                   tally_add(total, account->before_reset, scratch)
               ? total
               : NULL;
}

/* Beside earlier runs' counts, a path that this one left open would be harder to tell. */
static bool repair_own_part(const struct account *account, const struct table *table,
                            struct tally *total, struct scratch *scratch)
{
    if (is_unused(account->inherited))
        return repair_complete(table, total, scratch);
    struct tally own;
    if (!tally_subtract(&own, total, account->inherited, scratch) ||
        !repair_complete(table, &own, scratch) || !tally_add(&own, account->inherited, scratch))
        return false;
    *total = own;
    return true;
}

/* Also works out what `written` will be, so that marking it needs no memory. */
static bool find_owed(struct ledger *ledger, struct account *account)
{
    struct scratch *scratch = &ledger->scratch;
    struct tally *total = total_of(account, scratch);
    account->unwritten = total;
    account->written_next = total;
    if (!total || (is_unused(total) && is_unused(account->written)))
        return total != NULL;

    struct table table;
    account_table(account, &table);
    if (!repair_own_part(account, &table, total, scratch))
        return false;
    int64_t largest = tally_largest_arc(total);
    ledger->largest_arc = largest > ledger->largest_arc ? largest : ledger->largest_arc;
    if (is_unused(account->written))
        return true;

    struct tally *unwritten = SCRATCH_ARRAY(scratch, struct tally, 1);
    if (!unwritten || !tally_subtract(unwritten, total, account->written, scratch) ||
        !repair_trim(&table, unwritten, scratch))
        return false;
    account->unwritten = unwritten;
    account->written_next = is_unused(unwritten)
                                ? account->written
                                : sum_of(&table.shape, account->written, unwritten, scratch);
    return account->written_next != NULL;
}

bool ledger_find_unwritten(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        if (!find_owed(ledger, &ledger->accounts[i]))
            return false;
    return true;
}

struct gcda_summary ledger_unwritten_summary(const struct ledger *ledger,
                                             const struct account *account)
{
    int64_t growth = ledger->largest_arc - account->summary_written.sum_max;
    return (struct gcda_summary){1 - account->summary_written.runs, growth > 0 ? growth : 0};
}

bool ledger_has_unwritten(const struct ledger *ledger, const struct account *account)
{
    struct gcda_summary summary = ledger_unwritten_summary(ledger, account);
    return summary.runs || summary.sum_max || !tally_is_empty(account->unwritten);
}

void ledger_mark_written(struct ledger *ledger, struct account *account)
{
    account->summary_written.sum_max += ledger_unwritten_summary(ledger, account).sum_max;
    account->summary_written.runs = 1;
    account->flushed = account->written = account->written_next;
    account->unwritten = &nothing;
}

bool ledger_mark_flushed(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++) {
        const struct tally *total = total_of(&ledger->accounts[i], &ledger->scratch);
        if (!total)
            return false;
        ledger->accounts[i].flushed = total;
    }
    return true;
}

void ledger_reset(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++) {
        ledger->accounts[i].at_reset = ledger->accounts[i].now;
        ledger->accounts[i].before_reset = ledger->accounts[i].flushed;
    }
}

bool ledger_correction(struct ledger *ledger, const struct account *account,
                       const struct tally *unmapped, const struct tally *deducted,
                       struct tally *correction)
{
    struct scratch *scratch = &ledger->scratch;
    const struct tally_shape *shape = &account->now->shape;
    const struct tally *more = sum_of(shape, unmapped, account->before_reset, scratch);
    const struct tally *less =
        sum_of(shape, account->at_reset, deducted ? deducted : &nothing, scratch);
    return more && less && tally_subtract(correction, more, less, scratch);
}
