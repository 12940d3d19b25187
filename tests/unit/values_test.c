/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A top-N site driven as compiled code drives it, and read back as a flush reads it. */
#include "base/pages.h"
#include "counts/site.h"
#include "format/abi.h"
#include "runtime/count/addressing.h"
#include "runtime/count/target.h"
#include "runtime/count/values.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

void topn_miss(struct abi_site *site, int64_t value) __asm__("__arctally_topn_miss");
void topn_sample(struct abi_site *site, int64_t value) __asm__("__arctally_topn_sample");
void indirect_miss(struct abi_site *site, int64_t value) __asm__("__arctally_indirect_miss");

enum { TOPN_WORD = 0, INDIRECT_WORD = TOPN_WORDS };

static struct {
    struct abi_site site;
    struct abi_values pool;
} shard;
static bool pool_is_full;
static struct scratch scratch = {.source = &pages_source};

static struct shards shards;
struct shards *const own_shards = &shards;

void *shard_take_from_pool(struct shards *from, const void *counter, size_t size)
{
    assert_ptr_equal(from, &shards);
    assert_ptr_equal(counter, &shard.site);
    assert_int_equal(size, sizeof shard.pool);
    return pool_is_full ? NULL : &shard.pool;
}

void *addressing_resolve(void *counter)
{
    return counter;
}

void *thread_call_preserving(void *(*function)(void *), void *argument)
{
    return function(argument);
}

/* Functions at odd addresses are not instrumented. */
uint32_t target_id(uintptr_t address)
{
    return address % 2 ? 0 : (uint32_t)address + 1000;
}

static int start(void **state)
{
    (void)state;
    memset(&shard, 0, sizeof shard);
    values_drop_call_sites(&shards);
    pool_is_full = false;
    scratch_release(&scratch);
    return 0;
}

static void see(void (*miss)(struct abi_site *, int64_t), int64_t value, unsigned times)
{
    while (times--) {
        if (value != shard.site.value)
            miss(&shard.site, value);
        shard.site.total++;
    }
}

static struct tally read_site(uint32_t word)
{
    struct tally tally = {0};
    for (unsigned kind = COUNTER_INDIRECT; kind <= COUNTER_KINDS; kind++)
        tally.shape.start[kind] = kind == COUNTER_INDIRECT ? INDIRECT_WORD : 2 * TOPN_WORDS;
    assert_non_null(tally_words(&tally, &scratch));
    struct derivation derivation = {.scratch = &scratch};
    struct derive_shard view = {
        (uint64_t *)&shard, ABI_SITE_WORDS, {(uint8_t *)&shard.pool, sizeof shard.pool}, NULL};
    assert_true(site_derive(&derivation, &view, view.counters, &tally, word));
    tally_normalise(&tally);
    return tally;
}

static int64_t count_of(const struct tally *tally, int64_t value)
{
    for (size_t i = 0; i < tally->value_count; i++)
        if (tally->values[i].value == value)
            return tally->values[i].count;
    return 0;
}

static void one_value_needs_no_table(void **state)
{
    (void)state;
    see(topn_miss, -7, 100);
    struct tally tally = read_site(TOPN_WORD);
    assert_int_equal(count_of(&tally, -7), 100);
    assert_int_equal(shard.site.table, 0);
}

static void counts_are_exact_while_the_table_has_room(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 10; round++)
        for (unsigned value = 0; value < ABI_VALUES; value++)
            see(topn_miss, value, value + 1);
    struct tally tally = read_site(TOPN_WORD);
    assert_int_equal(tally.value_count, ABI_VALUES);
    for (int64_t value = 0; value < ABI_VALUES; value++)
        assert_int_equal(count_of(&tally, value), 10 * (value + 1));
    assert_int_equal(tally.words[TOPN_WORD], 10 * ABI_VALUES * (ABI_VALUES + 1) / 2);
}

static void a_common_value_outlasts_many_rare_ones(void **state)
{
    (void)state;
    for (int64_t rare = 100; rare < 1100; rare++) {
        see(topn_miss, 5, 2);
        see(topn_miss, rare, 1);
    }
    struct tally tally = read_site(TOPN_WORD);
    assert_int_equal(tally.words[TOPN_WORD], 3000);
    assert_int_equal(count_of(&tally, 5), 2000);
    assert_int_equal(tally.value_count, ABI_VALUES);
}

static void calls_to_code_that_is_not_instrumented_are_left_out(void **state)
{
    (void)state;
    for (int64_t target = 1; target <= 4; target++)
        see(indirect_miss, target, 10);
    struct tally tally = read_site(INDIRECT_WORD);
    assert_int_equal(tally.words[INDIRECT_WORD], 20);
    assert_int_equal(count_of(&tally, 1002), 10);
    assert_int_equal(count_of(&tally, 1004), 10);
}

static void a_full_pool_keeps_the_total(void **state)
{
    (void)state;
    pool_is_full = true;
    see(topn_miss, 1, 3);
    see(topn_miss, 2, 4);
    assert_int_equal(read_site(TOPN_WORD).words[TOPN_WORD], 7);
}

static void samples_give_the_true_total_and_near_shares(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 4000000; i++)
        if (--shard.site.countdown < 0)
            topn_sample(&shard.site, i % 4 == 0);
    struct tally tally = read_site(TOPN_WORD);
    assert_int_equal(tally.words[TOPN_WORD], 4000000);
    assert_int_equal(count_of(&tally, 0) + count_of(&tally, 1), 4000000);
    assert_in_range(count_of(&tally, 1), 900000, 1100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(one_value_needs_no_table, start),
        cmocka_unit_test_setup(counts_are_exact_while_the_table_has_room, start),
        cmocka_unit_test_setup(a_common_value_outlasts_many_rare_ones, start),
        cmocka_unit_test_setup(calls_to_code_that_is_not_instrumented_are_left_out, start),
        cmocka_unit_test_setup(a_full_pool_keeps_the_total, start),
        cmocka_unit_test_setup(samples_give_the_true_total_and_near_shares, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
