/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tests/unit/sample.h"

#include "cli/memory.h"
#include "counts/packed.h"
#include "format/dyn.h"
#include "profile/dpi.h"
#include "profile/reader.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FUNCTIONS = 4, MOST_SITES = 3, VALUE_RANGE = 60 };

static const uint32_t SITE_WORDS[COUNTER_KINDS] = {1, 4, 2, TOPN_WORDS, TOPN_WORDS, 2, 1, 1, 2, 1};

struct sample sample_start(uint64_t seed)
{
    return (struct sample){seed, heap_scratch()};
}

void sample_end(struct sample *sample)
{
    scratch_release(&sample->scratch);
}

uint64_t sample_below(struct sample *sample, uint64_t bound)
{
    sample->state = sample->state * UINT64_C(6364136223846793005) + 1;
    return (sample->state >> 24) % bound;
}

static uint32_t some_word(struct sample *sample)
{
    return 1 + (uint32_t)sample_below(sample, UINT32_MAX);
}

struct object sample_build(struct sample *sample, const char *path)
{
    uint32_t version = (uint32_t)('B' << 24 | '1' << 16 | '2' << 8 | '*');
    version += (uint32_t)sample_below(sample, 6) << 16;
    struct dialect dialect;
    assert_true(dialect_of(version, &dialect));
    struct table table = {
        .gcov_version = version,
        .kinds = 1 | (uint32_t)sample_below(sample, 1U << dialect.kinds),
        .gcda_path = path,
        .directory = "",
    };
    table.stamp = some_word(sample);
    table.checksum = dialect.has_checksum ? some_word(sample) : 0;
    table.function_count = 1 + (uint32_t)sample_below(sample, MOST_FUNCTIONS);

    struct table_function functions[MOST_FUNCTIONS] = {0};
    for (uint32_t i = 0; i < table.function_count; i++) {
        functions[i].ident = some_word(sample);
        functions[i].cfg_checksum = some_word(sample);
        for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
            if (table.kinds >> kind & 1)
                functions[i].words[kind] =
                    SITE_WORDS[kind] *
                    ((kind == COUNTER_ARCS) + (uint32_t)sample_below(sample, MOST_SITES));
    }
    struct writer writer = {.scratch = &sample->scratch};
    table_write(&writer, &table, functions);
    struct cursor cursor = cursor_over(writer_span(&writer));
    assert_true(table_read(&cursor, &table));
    return object_of_table(&table, 0);
}

static int64_t some_count(struct sample *sample)
{
    uint64_t kind = sample_below(sample, 40);
    int64_t count = (int64_t)sample_below(sample, 1000);
    return kind < 15 ? 0 : kind > 15 ? count : INT64_MAX - count;
}

static void fill_site(struct sample *sample, struct tally *tally, uint32_t word, unsigned most)
{
    int64_t *site = tally->words + word;
    for (uint64_t left = sample_below(sample, most + 1); left; left--) {
        struct tally_value value = {word, (int64_t)sample_below(sample, VALUE_RANGE) - 5, 1};
        value.count += (int64_t)sample_below(sample, 3);
        tally_append(tally, value, &sample->scratch);
        site[TOPN_TOTAL] += value.count;
    }
}

struct object sample_run(struct sample *sample, const struct object *build, unsigned most_values)
{
    struct object run = *build;
    run.summary = (struct gcda_summary){1, 1 + (int64_t)sample_below(sample, 1000)};
    if (sample_below(sample, 8) == 0)
        return run;
    int64_t *words = tally_words(&run.tally, &sample->scratch);
    const uint32_t *start = run.tally.shape.start;
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        for (uint32_t word = start[kind]; word < start[kind + 1]; word++) {
            if (!counter_has_values(kind))
                words[word] = some_count(sample);
            else if ((word - start[kind]) % TOPN_WORDS == 0)
                fill_site(sample, &run.tally, word, most_values);
        }
    }
    tally_normalise(&run.tally);
    return run;
}

struct span sample_gcda(struct sample *sample, const struct object *object, bool big_endian)
{
    struct writer writer = {.scratch = &sample->scratch, .big_endian = big_endian};
    gcda_write(&writer, &object->table, &object->tally, object->summary, (struct span){0});
    return writer_span(&writer);
}

struct span sample_dpi(struct sample *sample, struct profile *profile)
{
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    profile_settle(profile);
    dpi_write(out, profile);
    assert_int_equal(fclose(out), 0);
    struct writer writer = {.scratch = &sample->scratch};
    writer_bytes(&writer, bytes, size);
    free(bytes);
    return writer_span(&writer);
}

struct span sample_dyn(struct sample *sample, const struct object *object, uint64_t id)
{
    struct writer table = {.scratch = &sample->scratch}, counts = table, file = table;
    object_write_table(&table, object);
    packed_write(&counts, &object->tally);
    struct dyn_extra extra = {1, writer_span(&table), "", object->summary};
    struct span packed = writer_span(&counts);
    struct dyn_record record = {
        .identity = {"/app", "node", "job", "", "label", .rank = 3, .ending = ENDING_EXIT},
        .extra_count = 1,
        .extras = &extra,
        .tally_count = 1,
        .tallies = &packed,
    };
    dyn_write_header(&file, id, DYN_SEALED);
    dyn_write_record(&file, &record, NULL, NULL);
    return writer_span(&file);
}

bool sample_read(struct span file, struct profile *profile)
{
    if (input_kind_of(file) == INPUT_FOREIGN)
        return false;
    uint8_t *copy = memcpy(xcalloc(file.size, 1), file.bytes, file.size);
    struct reader reader = {0};
    struct contents contents;
    struct fault fault = {0};
    bool whole = reader_read(&reader, "sample", "/a.gcda", (struct span){copy, file.size},
                             &contents, &fault);
    for (size_t i = 0; whole && i < contents.object_count; i++)
        profile_add_object(profile, &contents.objects[i]);
    for (size_t i = 0; whole && contents.id && i < contents.row_count; i++)
        profile_add_row(profile, &contents.rows[i]);
    assert_true(whole == !fault.cause);
    assert_in_range(fault.offset, 0, file.size);
    fault_clear(&fault);
    reader_free(&reader);
    free(copy);
    return whole;
}

void assert_same_bytes(struct span expected, struct span actual)
{
    assert_int_equal(expected.size, actual.size);
    assert_memory_equal(expected.bytes, actual.bytes, expected.size);
}
