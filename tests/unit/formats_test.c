/* SPDX-License-Identifier: GPL-3.0-or-later */
/* .gcda, .dyn and .dpi files: what is written is read back, and no damage goes unnoticed. */
#include "counts/dyn_counts.h"
#include "tests/unit/sample.h"

#include "cli/memory.h"
#include "format/manifest.h"
#include "store/file.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 200, DAMAGE_SEEDS = 3, KEPT_VALUES = 32 };

enum format { LITTLE_GCDA, BIG_GCDA, DYN, DPI, FORMATS };

static struct span encode(struct sample *sample, const struct object *object, enum format format)
{
    if (format == DYN)
        return sample_dyn(sample, object, 7);
    if (format != DPI)
        return sample_gcda(sample, object, format == BIG_GCDA);
    struct profile profile = {0};
    struct row row = row_anonymous();
    profile_add_object(&profile, object);
    profile_add_row(&profile, &row);
    struct span file = sample_dpi(sample, &profile);
    profile_free(&profile);
    return file;
}

/* All that a command would learn from a file; empty if it is refused. */
static struct span meaning(struct sample *sample, struct span file)
{
    struct profile profile = {0};
    struct span all = sample_read(file, &profile) ? sample_dpi(sample, &profile) : (struct span){0};
    profile_free(&profile);
    return all;
}

static void assert_same_counts(const struct object *expected, const struct object *actual)
{
    struct sample sample = sample_start(0);
    struct tally difference;
    assert_true(object_same_table(expected, actual));
    assert_int_equal(expected->table.stamp, actual->table.stamp);
    assert_memory_equal(&expected->summary, &actual->summary, sizeof actual->summary);
    tally_subtract(&difference, &expected->tally, &actual->tally, &sample.scratch);
    assert_true(tally_is_empty(&difference));
    tally_subtract(&difference, &actual->tally, &expected->tally, &sample.scratch);
    assert_true(tally_is_empty(&difference));
    sample_end(&sample);
}

static void round_trip(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct sample sample = sample_start(seed);
        struct object build = sample_build(&sample, "/a.gcda");
        for (enum format format = 0; format < FORMATS; format++) {
            struct object run = sample_run(&sample, &build, format < DYN ? KEPT_VALUES : 200);
            struct profile profile = {0};
            assert_true(sample_read(encode(&sample, &run, format), &profile));
            profile_settle(&profile);
            assert_int_equal(profile.object_count, 1);
            assert_same_counts(&run, profile.objects);
            profile_free(&profile);
        }
        sample_end(&sample);
    }
}

static void assert_refused_or_harmless(struct sample *sample, struct span whole,
                                       struct span damaged)
{
    struct span read = meaning(sample, damaged);
    if (read.size)
        assert_same_bytes(whole, read);
}

static void spoil_every_way(struct sample *sample, struct span file)
{
    struct span whole = meaning(sample, file);
    assert_true(whole.size > 0);
    uint8_t *bytes = memcpy(scratch_take(&sample->scratch, file.size, 1), file.bytes, file.size);
    for (size_t at = 0; at < file.size; at++) {
        assert_refused_or_harmless(sample, whole, (struct span){bytes, at});
        for (unsigned bit = 0; bit < 8; bit++) {
            bytes[at] ^= (uint8_t)(1 << bit);
            assert_refused_or_harmless(sample, whole, (struct span){bytes, file.size});
            bytes[at] = file.bytes[at];
        }
    }
}

static void every_flipped_bit_and_every_cut(void **state)
{
    (void)state;
    const char *full = getenv("FULL");
    for (uint64_t seed = 0; seed < (full && *full ? SEEDS : DAMAGE_SEEDS); seed++) {
        struct sample sample = sample_start(seed);
        struct object build = sample_build(&sample, "/a.gcda");
        struct object run = sample_run(&sample, &build, 2);
        for (enum format format = 0; format < FORMATS; format++)
            spoil_every_way(&sample, encode(&sample, &run, format));
        sample_end(&sample);
    }
}

static bool is_manifest(const uint8_t *bytes, size_t size, struct scratch *scratch)
{
    struct cursor cursor = cursor_over((struct span){bytes, size});
    struct manifest manifest;
    return manifest_read(&cursor, &manifest, scratch);
}

static void every_flipped_bit_and_every_cut_of_a_manifest(void **state)
{
    (void)state;
    struct scratch scratch = heap_scratch();
    char *pattern = xasprintf("%s/golden/1/spool/builds/*", getenv("DATA"));
    glob_t found;
    struct span file;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(file_load(found.gl_pathv[0], &scratch, &file), 0);
    uint8_t *bytes = (uint8_t *)file.bytes;
    assert_true(is_manifest(bytes, file.size, &scratch));
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        assert_false(is_manifest(bytes, bit / 8, &scratch));
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_false(is_manifest(bytes, file.size, &scratch));
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    globfree(&found);
    free(pattern);
    scratch_release(&scratch);
}

static void gcda_keeps_the_commonest_values(void **state)
{
    (void)state;
    struct sample sample = sample_start(1);
    struct object run;
    const uint32_t *start = run.table.shape.start;
    do
        run = sample_build(&sample, "/a.gcda");
    while (start[COUNTER_TOPN] == start[COUNTER_TOPN + 1]);
    uint32_t word = start[COUNTER_TOPN];
    tally_words(&run.tally, &sample.scratch)[word] = 1000;
    for (int64_t value = 0; value < 50; value++)
        tally_append(&run.tally, (struct tally_value){word, value, value < 40 ? 1 : 2},
                     &sample.scratch);

    struct profile profile = {0};
    assert_true(sample_read(sample_gcda(&sample, &run, false), &profile));
    profile_settle(&profile);
    const struct tally *read = &profile.objects->tally;
    assert_int_equal(read->words[word + TOPN_TOTAL], 1000);
    assert_true(read->words[word + TOPN_DROPPED]);
    assert_int_equal(read->value_count, KEPT_VALUES);
    for (int64_t i = 0; i < KEPT_VALUES; i++)
        assert_int_equal(read->values[i].value, i < 22 ? i : i + 18);
    profile_free(&profile);
    sample_end(&sample);
}

static void a_length_that_lies_is_refused(void **state)
{
    (void)state;
    /* 2 GiB of counters that are all zero, twice. */
    static const uint32_t words[] = {
        GCDA_MAGIC, 0x4232322a,      1,          1, TAG_FUNCTION, 12, 1, 1, 1, TAG_COUNTERS(0),
        0x80000008, TAG_COUNTERS(1), 0x80000008, 0,
    };
    struct cursor cursor = cursor_over((struct span){(const uint8_t *)words, sizeof words});
    struct gcda gcda;
    assert_false(gcda_open(&cursor, &gcda));
    assert_non_null(strstr(cursor.error, "limit"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_trip),
        cmocka_unit_test(every_flipped_bit_and_every_cut),
        cmocka_unit_test(every_flipped_bit_and_every_cut_of_a_manifest),
        cmocka_unit_test(gcda_keeps_the_commonest_values),
        cmocka_unit_test(a_length_that_lies_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
