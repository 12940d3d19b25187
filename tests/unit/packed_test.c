/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each way to add packed tallies must agree with tally_add. */
#include "base/pages.h"
#include "counts/packed.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static const struct tally_shape shape = {{0, 40, 44, 46, 50, 52, 54, 55, 58, 60, 61}};

static struct scratch scratch = {.source = &pages_source};
static unsigned seed;

static int64_t draw_count(void)
{
    static const int64_t counts[] = {1, 1, -1, 2, 200, INT64_MAX, INT64_MIN};
    return counts[(size_t)rand_r(&seed) % (sizeof counts / sizeof *counts)];
}

static struct tally draw_tally(void)
{
    struct tally tally = {.shape = shape};
    for (int words = rand_r(&seed) % 30; words > 0; words--)
        tally_words(&tally, &scratch)[(uint32_t)rand_r(&seed) % tally_size(&tally)] = draw_count();
    for (int values = rand_r(&seed) % 8; values > 0; values--) {
        struct tally_value value = {.word = shape.start[COUNTER_TOPN]};
        value.word += TOPN_WORDS * (uint32_t)(rand_r(&seed) % 3);
        value.value = draw_count();
        value.count = draw_count();
        assert_true(tally_append(&tally, value, &scratch));
    }
    tally_normalise(&tally);
    return tally;
}

static struct span pack(const struct tally *tally)
{
    struct writer writer = {.scratch = &scratch};
    packed_write(&writer, tally);
    return writer_span(&writer);
}

static void assert_holds(struct span packed, const struct tally *expected)
{
    struct tally tally = {.shape = shape}, copy = *expected;
    struct cursor cursor = cursor_over(packed), other = cursor;
    assert_true(packed_check(&other, &shape));
    assert_true(packed_add(&cursor, &tally, &scratch));
    assert_int_equal(tally.value_count, expected->value_count);
    for (size_t i = 0; i < tally.value_count; i++) {
        assert_int_equal(tally.values[i].word, expected->values[i].word);
        assert_int_equal(tally.values[i].value, expected->values[i].value);
        assert_int_equal(tally.values[i].count, expected->values[i].count);
    }
    assert_memory_equal(tally_words(&tally, &scratch), tally_words(&copy, &scratch),
                        tally_size(&tally) * sizeof(int64_t));
}

static void sums_agree(void **state)
{
    (void)state;
    for (int round = 0; round < 5000; round++) {
        struct tally first = draw_tally(), second = draw_tally();
        struct span packed = pack(&first);
        assert_holds(packed, &first);
        assert_int_equal(packed.size == 0, tally_is_empty(&first));

        struct writer sum = {.scratch = &scratch};
        assert_true(packed_write_sum(&sum, packed, &second));
        assert_true(tally_add(&first, &second, &scratch));
        assert_holds(writer_span(&sum), &first);

        struct cursor cursor = cursor_over(packed);
        assert_true(packed_add(&cursor, &second, &scratch));
        assert_holds(pack(&second), &first);
        scratch_release(&scratch);
    }
}

static void what_passes_the_check_can_be_added(void **state)
{
    (void)state;
    unsigned refused = 0;
    for (int round = 0; round < 20000; round++) {
        struct tally tally = draw_tally();
        struct writer bytes = {.scratch = &scratch};
        packed_write(&bytes, &tally);
        if (bytes.size)
            bytes.bytes[(size_t)rand_r(&seed) % bytes.size] ^= (uint8_t)(1U << round % 8);
        struct cursor checking = cursor_over(writer_span(&bytes)), adding = checking;
        bool is_whole = packed_check(&checking, &shape);
        assert_int_equal(packed_add(&adding, &tally, &scratch), is_whole);
        refused += !is_whole;
        scratch_release(&scratch);
    }
    assert_true(refused > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_agree),
        cmocka_unit_test(what_passes_the_check_can_be_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
