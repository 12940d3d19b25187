/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The runtime's ledger, for objects of one counter, against a model that zeroes its counters. */
#include "runtime/ledger/ledger.h"
#include "tests/unit/sample.h"

enum { OBJECTS = 3, SEEDS = 200, STEPS = 60 };

struct books {
    struct sample sample;
    struct ledger ledger;
    struct span table;
    int64_t counters[OBJECTS]; /* They only grow. */
};

static struct books open_books(uint64_t seed)
{
    struct books books = {.sample = sample_start(seed)};
    struct writer writer = {.scratch = &books.sample.scratch};
    struct table table = {
        .kinds = 1 << COUNTER_ARCS, .gcda_path = "a.gcda", .directory = "", .function_count = 1};
    table_write(&writer, &table, &(struct table_function){.words[COUNTER_ARCS] = 1});
    books.table = writer_span(&writer);
    ledger_restart(&books.ledger, (struct gcda_summary){0});
    return books;
}

static void close_books(struct books *books)
{
    ledger_release(&books->ledger);
    sample_end(&books->sample);
}

static struct tally *tally_of(const struct books *books, int64_t count, struct scratch *scratch)
{
    struct table table;
    account_table(&(struct account){.table = books->table}, &table);
    struct tally *tally = SCRATCH_ARRAY(scratch, struct tally, 1);
    tally->shape = table.shape;
    if (count)
        *tally_words(tally, scratch) = count;
    return tally;
}

static int64_t count_in(const struct tally *tally)
{
    return tally->words ? *tally->words : 0;
}

/* The first object is the plugin's. */
static void read_counters(struct books *books, size_t count)
{
    struct scratch *scratch = ledger_spare(&books->ledger);
    struct account *accounts = SCRATCH_ARRAY(scratch, struct account, count);
    for (size_t i = 0; i < count; i++)
        accounts[i] = (struct account){
            .id = i, .table = books->table, .now = tally_of(books, books->counters[i], scratch)};
    assert_true(ledger_enter(&books->ledger, accounts, count, 1));
}

struct model {
    int64_t pending, written;
    struct gcda_summary summary;
};

/* Some writes fail, and their counts must be offered again. */
static void flush(struct books *books, struct model *models, bool may_fail)
{
    read_counters(books, OBJECTS);
    assert_true(ledger_find_unwritten(&books->ledger));
    for (size_t i = 0; i < OBJECTS; i++) {
        struct account *account = &books->ledger.accounts[i];
        assert_int_equal(count_in(account->unwritten), models[i].pending);
        if (may_fail && sample_below(&books->sample, 4) == 0)
            continue;
        struct gcda_summary more = ledger_unwritten_summary(&books->ledger, account);
        models[i].summary.runs += more.runs;
        models[i].summary.sum_max += more.sum_max;
        models[i].written += models[i].pending;
        models[i].pending = 0;
        ledger_mark_written(&books->ledger, account);
        assert_false(ledger_has_unwritten(&books->ledger, account));
    }
}

static void flushes_and_resets_agree_with_counters_that_are_zeroed(void **unused)
{
    (void)unused;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct books books = open_books(seed);
        struct model models[OBJECTS] = {0};
        for (unsigned step = 0; step < STEPS; step++) {
            uint64_t choice = sample_below(&books.sample, 6), object = choice % OBJECTS;
            if (choice < OBJECTS) {
                int64_t more = (int64_t)sample_below(&books.sample, 100);
                books.counters[object] += more;
                models[object].pending += more;
            } else if (choice == OBJECTS) {
                read_counters(&books, OBJECTS);
                ledger_reset(&books.ledger);
                for (size_t i = 0; i < OBJECTS; i++)
                    models[i].pending = 0;
            } else {
                flush(&books, models, true);
            }
        }
        flush(&books, models, false);
        for (size_t i = 0; i < OBJECTS; i++) {
            assert_int_equal(models[i].summary.runs, 1);
            assert_true(models[i].summary.sum_max >= models[i].written);
        }
        close_books(&books);
    }
}

static int64_t correction(struct books *books, int64_t unmapped, bool less_written)
{
    struct ledger *ledger = &books->ledger;
    struct tally result;
    assert_true(ledger_correction(ledger, ledger->accounts,
                                  tally_of(books, unmapped, &ledger->scratch),
                                  less_written ? ledger->accounts->written : NULL, &result));
    return count_in(&result);
}

static void a_reader_of_the_file_can_work_out_the_total(void **unused)
{
    (void)unused;
    struct books books = open_books(1);
    books.counters[0] = 100;
    read_counters(&books, 1);
    assert_true(ledger_find_unwritten(&books.ledger));
    ledger_mark_written(&books.ledger, books.ledger.accounts);
    books.counters[0] += 20;
    read_counters(&books, 1);
    ledger_reset(&books.ledger);

    /* Of 123, the file sees 120. The run's total is 103, and 3 of that is not written. */
    books.counters[0] += 3;
    read_counters(&books, 1);
    assert_int_equal(120 + correction(&books, 3, false), 103);
    assert_int_equal(120 + correction(&books, 3, true), 3);
    close_books(&books);
}

static void a_reset_leaves_inherited_and_flushed_counts(void **unused)
{
    (void)unused;
    struct books books = open_books(1);
    ledger_restart(&books.ledger, (struct gcda_summary){.runs = -9});
    books.counters[0] = 900 + 50;
    read_counters(&books, 1);
    ledger_inherit(&books.ledger, tally_of(&books, 900, &books.ledger.scratch));
    ledger_reset(&books.ledger);
    books.counters[0] += 7;
    read_counters(&books, 1);
    assert_true(ledger_mark_flushed(&books.ledger));
    books.counters[0] += 30;
    read_counters(&books, 1);
    ledger_reset(&books.ledger);

    /* An object of stock GCC's has announced itself since, and has inherited nothing. */
    books.counters[1] = 4;
    read_counters(&books, 2);
    assert_true(ledger_find_unwritten(&books.ledger));
    const struct account *accounts = books.ledger.accounts;
    assert_int_equal(count_in(accounts[0].unwritten), 907);
    assert_int_equal(ledger_unwritten_summary(&books.ledger, &accounts[0]).runs, 10);
    assert_int_equal(count_in(accounts[1].unwritten), 4);
    assert_int_equal(ledger_unwritten_summary(&books.ledger, &accounts[1]).runs, 1);
    close_books(&books);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flushes_and_resets_agree_with_counters_that_are_zeroed),
        cmocka_unit_test(a_reader_of_the_file_can_work_out_the_total),
        cmocka_unit_test(a_reset_leaves_inherited_and_flushed_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
