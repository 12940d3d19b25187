/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Each opening copies what must last into its own scratch, and closing frees the one before. So
 * memory does not grow with the flushes, and the only flush of a short run copies nothing. */
#include "runtime/output/ledger.h"

#include "base/pages.h"
#include "counts/repair.h"
#include "runtime/count/module.h"
#include "runtime/libgcov/stock.h"

static const struct tally nothing;

static struct ledger last;
static struct gcda_summary first_summary;
static bool is_closing; /* A child that was forked meanwhile cannot trust `last`. */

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
    return account->at_reset && account->before_reset && account->inherited && account->written &&
           account->flushed;
}

static bool read_stock(struct account *account, size_t index, struct scratch *scratch)
{
    struct stock_object object;
    account->now = SCRATCH_ARRAY(scratch, struct tally, 1);
    if (!account->now || !stock_object(index, &object))
        return false;
    account->id = object.id;
    account->table = object.table;
    return stock_read(index, account->now, scratch);
}

static bool read_accounts(struct ledger *ledger)
{
    struct account fresh = {.at_reset = &nothing,
                            .before_reset = &nothing,
                            .inherited = &nothing,
                            .flushed = &nothing,
                            .written = &nothing};
    struct scratch *scratch = &ledger->scratch;
    struct tally *tallies = module_read(scratch, false);
    ledger->accounts = SCRATCH_ARRAY(scratch, struct account, ledger->count);
    if (!tallies || !ledger->accounts)
        return false;

    for (size_t i = 0; i < ledger->count; i++) {
        struct account *account = &ledger->accounts[i];
        if (i < ledger->own_count) {
            account->id = module_object_id(i);
            account->table = module_object_table(i);
            account->now = &tallies[i];
        } else if (!read_stock(account, i - ledger->own_count, scratch)) {
            return false;
        }
        fresh.summary_written = i < ledger->own_count ? first_summary : (struct gcda_summary){0};
        if (!carry_over(account, i < last.count ? &last.accounts[i] : &fresh, scratch))
            return false;
    }
    return true;
}

bool ledger_open(struct ledger *ledger)
{
    *ledger = (struct ledger){.scratch.source = &pages_source, .own_count = module_object_count()};
    ledger->count = ledger->own_count + stock_object_count();
    if (read_accounts(ledger))
        return true;
    scratch_release(&ledger->scratch);
    return false;
}

void ledger_close(struct ledger *ledger)
{
    struct scratch old = last.scratch;
    __atomic_store_n(&is_closing, true, __ATOMIC_SEQ_CST);
    last = *ledger;
    __atomic_store_n(&is_closing, false, __ATOMIC_SEQ_CST);
    scratch_release(&old);
}

void ledger_forget(void)
{
    if (is_closing)
        last = (struct ledger){0};
    ledger_close(&(struct ledger){0});
    ledger_start_from((struct gcda_summary){0});
}

bool ledger_is_new(void)
{
    return !last.accounts;
}

void ledger_start_from(struct gcda_summary written)
{
    first_summary = written;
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
    account->owed = total;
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

    account->owed = SCRATCH_ARRAY(scratch, struct tally, 1);
    if (!account->owed || !tally_subtract(account->owed, total, account->written, scratch) ||
        !repair_trim(&table, account->owed, scratch))
        return false;
    account->written_next = is_unused(account->owed)
                                ? account->written
                                : sum_of(&table.shape, account->written, account->owed, scratch);
    return account->written_next != NULL;
}

bool ledger_find_owed(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        if (!find_owed(ledger, &ledger->accounts[i]))
            return false;
    return true;
}

struct gcda_summary ledger_owed_summary(const struct ledger *ledger, const struct account *account)
{
    int64_t growth = ledger->largest_arc - account->summary_written.sum_max;
    return (struct gcda_summary){1 - account->summary_written.runs, growth > 0 ? growth : 0};
}

bool ledger_owes(const struct ledger *ledger, const struct account *account)
{
    struct gcda_summary summary = ledger_owed_summary(ledger, account);
    return summary.runs || summary.sum_max || !tally_is_empty(account->owed);
}

void ledger_mark_written(struct ledger *ledger, struct account *account)
{
    account->summary_written.sum_max += ledger_owed_summary(ledger, account).sum_max;
    account->summary_written.runs = 1;
    account->flushed = account->written = account->written_next;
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

bool ledger_correction(struct ledger *ledger, const struct account *account,
                       const struct tally *unmapped, struct tally *correction)
{
    struct scratch *scratch = &ledger->scratch;
    const struct tally_shape *shape = &account->now->shape;
    const struct tally *more = sum_of(shape, unmapped, account->before_reset, scratch);
    const struct tally *less = sum_of(shape, account->at_reset, account->written, scratch);
    return more && less && tally_subtract(correction, more, less, scratch);
}

void ledger_reset(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++) {
        ledger->accounts[i].at_reset = ledger->accounts[i].now;
        ledger->accounts[i].before_reset = ledger->accounts[i].flushed;
    }
}

void ledger_inherit(struct ledger *ledger, const struct tally *tallies)
{
    for (size_t i = 0; i < ledger->own_count; i++)
        ledger->accounts[i].inherited = ledger->accounts[i].flushed = &tallies[i];
}
