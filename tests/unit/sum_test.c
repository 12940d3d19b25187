/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sums do not depend on order or grouping, and a difference adds up to the whole. */
#include "tests/unit/sample.h"

enum { SEEDS = 100, RUNS = 24, MOST_VALUES = 40 };

struct runs {
    struct object objects[RUNS];
    struct span files[RUNS];
};

static void make_runs(struct sample *sample, struct runs *runs)
{
    static const char *const paths[] = {"/a.gcda", "/b/a.gcda", "/c.gcda"};
    struct object builds[3];
    for (size_t i = 0; i < 3; i++)
        builds[i] = sample_build(sample, paths[i]);
    for (size_t i = 0; i < RUNS; i++) {
        runs->objects[i] = sample_run(sample, &builds[sample_below(sample, 3)], MOST_VALUES);
        runs->files[i] = sample_dyn(sample, &runs->objects[i], i + 1);
    }
}

static struct span sum_of(struct sample *sample, const struct span *files, size_t count)
{
    struct profile profile = {0};
    for (size_t i = 0; i < count; i++)
        assert_true(sample_read(files[i], &profile));
    struct span sum = sample_dpi(sample, &profile);
    profile_free(&profile);
    return sum;
}

static void shuffle(struct sample *sample, struct span *files)
{
    for (size_t i = 1; i < RUNS; i++) {
        size_t other = sample_below(sample, i + 1);
        struct span file = files[i];
        files[i] = files[other];
        files[other] = file;
    }
}

static void any_order_and_any_split(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct sample sample = sample_start(seed);
        struct runs runs;
        make_runs(&sample, &runs);
        struct span whole = sum_of(&sample, runs.files, RUNS);
        shuffle(&sample, runs.files);
        assert_same_bytes(whole, sum_of(&sample, runs.files, RUNS));

        size_t split = 1 + sample_below(&sample, RUNS - 1);
        struct span halves[] = {sum_of(&sample, runs.files + split, RUNS - split),
                                sum_of(&sample, runs.files, split)};
        assert_same_bytes(whole, sum_of(&sample, halves, 2));
        sample_end(&sample);
    }
}

static int64_t expected_word(const struct runs *runs, const struct object *sum, unsigned kind,
                             uint32_t word)
{
    __int128 total = 0;
    int64_t bits = 0, least = 0;
    for (const struct object *run = runs->objects; run < runs->objects + RUNS; run++) {
        int64_t count =
            run->path_hash == sum->path_hash && run->tally.words ? run->tally.words[word] : 0;
        total += count;
        bits |= count;
        least = count && (!least || count < least) ? count : least;
    }
    if (kind == COUNTER_FIRST_RUN)
        return least;
    return kind >= COUNTER_IOR ? bits : total > INT64_MAX ? INT64_MAX : (int64_t)total;
}

static void assert_exact_union(const struct object *sum)
{
    const uint32_t *start = sum->tally.shape.start;
    for (uint32_t word = start[COUNTER_TOPN]; word < start[COUNTER_AVERAGE]; word += TOPN_WORDS) {
        size_t count;
        int64_t total = 0;
        const struct tally_value *values = tally_site(&sum->tally, word, &count);
        for (size_t i = 0; i < count; i++) {
            assert_true(i == 0 || values[i - 1].value < values[i].value);
            total += values[i].count;
        }
        assert_int_equal(total, sum->tally.words[word + TOPN_TOTAL]);
    }
}

static void each_kind_follows_its_rule(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct sample sample = sample_start(seed);
        struct runs runs;
        make_runs(&sample, &runs);
        struct profile profile = {0};
        assert_true(sample_read(sum_of(&sample, runs.files, RUNS), &profile));
        profile_settle(&profile);
        for (struct object *sum = profile.objects; sum < profile.objects + profile.object_count;
             sum++) {
            const int64_t *words = tally_words(&sum->tally, &sample.scratch);
            const uint32_t *start = sum->tally.shape.start;
            for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
                for (uint32_t word = start[kind]; word < start[kind + 1]; word++)
                    assert_int_equal(words[word], expected_word(&runs, sum, kind, word));
            assert_exact_union(sum);
        }
        profile_free(&profile);
        sample_end(&sample);
    }
}

/* What has saturated cannot be subtracted. */
static struct object plausible_run(struct sample *sample, const struct object *build)
{
    struct object run = sample_run(sample, build, MOST_VALUES);
    const uint32_t *start = run.tally.shape.start;
    for (uint32_t word = 0; run.tally.words && word < start[COUNTER_TOPN]; word++)
        run.tally.words[word] = 1 + run.tally.words[word] % 1000;
    for (uint32_t word = start[COUNTER_AVERAGE]; run.tally.words && word < start[COUNTER_IOR];
         word++)
        run.tally.words[word] %= 1000;
    return run;
}

static void a_part_and_the_rest_add_up_to_the_whole(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct sample sample = sample_start(seed);
        struct object build = sample_build(&sample, "/a.gcda");
        struct profile whole = {0}, part = {0};
        for (size_t i = 0; i < RUNS; i++) {
            struct object run = plausible_run(&sample, &build);
            profile_add_object(&whole, &run);
            if (i == 0 || sample_below(&sample, 2))
                profile_add_object(&part, &run);
        }
        profile_settle(&whole);
        profile_settle(&part);
        struct object rest = object_less(whole.objects, part.objects, &sample.scratch);
        profile_add_object(&part, &rest);
        assert_same_bytes(sample_dpi(&sample, &whole), sample_dpi(&sample, &part));
        profile_free(&whole);
        profile_free(&part);
        sample_end(&sample);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_and_any_split),
        cmocka_unit_test(each_kind_follows_its_rule),
        cmocka_unit_test(a_part_and_the_rest_add_up_to_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
