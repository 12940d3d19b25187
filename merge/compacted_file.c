/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/compacted_file.h"

#include "base/checksum.h"
#include "base/system.h"
#include "cli/memory.h"
#include "counts/packed.h"
#include "format/dyn.h"

uint64_t object_list_hash(struct object_list list)
{
    uint64_t hash = list.manifest_count;
    for (const struct object *object = list.items; object < list.items + list.count; object++) {
        hash = checksum_number(checksum_number(hash, object->path_hash), object->table_hash);
        hash = checksum_number(checksum_number(hash, object->table.checksum), object->table.kinds);
        hash = checksum_number(hash, object->table.gcov_version);
    }
    return hash;
}

static bool is_same_object(const struct object *a, const struct object *b)
{
    return a->path_hash == b->path_hash && object_same_table(a, b) && object_same_build(a, b);
}

bool object_list_fits(struct object_list list, const struct build *build)
{
    size_t found = 0;
    for (size_t i = 0; i < build->manifest.object_count && found < list.manifest_count; i++)
        found += is_same_object(&build->objects[i], &list.items[found]);
    return found == list.manifest_count;
}

static void start(struct compacted_file *file, const struct row *row, struct object_list objects)
{
    file->memory = (struct sum_memory){heap_scratch(), heap_scratch()};
    file->run_memory = heap_scratch();
    file->runs.scratch = &file->run_memory;
    file->row = row_copy(row, NULL, &file->memory.lasting);
    file->sums = objects;
    file->sums.items = SCRATCH_ARRAY(&file->memory.lasting, struct object, objects.count);
    for (size_t i = 0; i < objects.count; i++) {
        struct object empty = object_without_counts(&objects.items[i]);
        file->sums.items[i] = sum_start(&empty, &file->memory);
    }
}

void compacted_file_add(struct compacted_file *file, const struct row *row,
                        struct object_list objects, struct scratch *scratch)
{
    if (!file->sums.items)
        start(file, row, objects);
    for (size_t i = 0; i < objects.count; i++)
        sum_add(&file->sums.items[i], &objects.items[i], &file->memory);

    struct identity *identity = &file->row.identity;
    if (row->identity.started < identity->started)
        identity->started = row->identity.started;
    if (row->identity.written > identity->written) {
        identity->written = row->identity.written;
        identity->pid = row->identity.pid;
    }
    struct run_list runs = rows_list_runs(row, 1, scratch);
    for (size_t i = 0; i < runs.count; i++)
        run_write(&file->runs, &runs.items[i]);
}

static struct span packed_counts(struct object *sum, struct scratch *scratch)
{
    struct writer packed = {.scratch = scratch};
    sum_settle(sum);
    packed_write(&packed, &sum->tally);
    return writer_span(&packed);
}

static struct dyn_extra extra_of(const struct object *sum, struct scratch *scratch)
{
    struct writer table = {.scratch = scratch};
    object_write_table(&table, sum);
    return (struct dyn_extra){checksum(writer_span(&table)), writer_span(&table), "", sum->summary};
}

struct span compacted_file_encode(struct compacted_file *file, const struct build *build,
                                  int64_t seen, struct scratch *scratch)
{
    struct object *next = file->sums.items, *extras = next + file->sums.manifest_count;
    size_t places = build ? build->manifest.object_count : 0;
    struct dyn_record record = {
        .build = build ? build->manifest.id : 0,
        .identity = file->row.identity,
        .summary = next->summary,
        .extra_count = file->sums.count - file->sums.manifest_count,
        .members = writer_span(&file->runs),
    };
    /* Readers tell by this time when the objects were compiled. */
    record.identity.written = seen > record.identity.written ? seen : record.identity.written;
    record.extras = SCRATCH_ARRAY(scratch, struct dyn_extra, record.extra_count);
    record.tally_count = places + record.extra_count;
    record.tallies = SCRATCH_ARRAY(scratch, struct span, record.tally_count);

    uint8_t *absent = SCRATCH_ARRAY(scratch, uint8_t, (places + 7) / 8);
    for (size_t i = 0; i < places; i++) {
        if (next < extras && is_same_object(&build->objects[i], next))
            record.tallies[i] = packed_counts(next++, scratch);
        else
            absent[i / 8] |= (uint8_t)(1 << i % 8);
    }
    record.absent = (struct span){absent, (places + 7) / 8};
    for (size_t i = 0; i < record.extra_count; i++) {
        record.extras[i] = extra_of(&extras[i], scratch);
        record.tallies[places + i] = packed_counts(&extras[i], scratch);
    }

    struct writer bytes = {.scratch = scratch};
    dyn_write_header(&bytes, system_random(), DYN_SEALED);
    dyn_write_record(&bytes, &record, NULL, NULL);
    return writer_span(&bytes);
}

void compacted_file_free(struct compacted_file *file)
{
    for (size_t i = 0; i < file->sums.count; i++)
        sum_free(&file->sums.items[i]);
    scratch_release(&file->memory.lasting);
    scratch_release(&file->memory.passing);
    scratch_release(&file->run_memory);
}
