/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/object.h"

#include "base/checksum.h"
#include "base/number.h"
#include "cli/memory.h"
#include "counts/packed.h"
#include "counts/repair.h"
#include "profile/index.h"

#include <string.h>

enum { MS_PER_DAY = 24 * 60 * 60 * MS_PER_SECOND };

static const char *without_root(const char *path)
{
    return path + (*path == '/');
}

void object_set_path(struct object *object, const char *path)
{
    object->table.gcda_path = path;
    object->path_hash = index_hash_text(without_root(path));
}

int object_compare_paths(const struct object *a, const struct object *b)
{
    return strcmp(without_root(a->table.gcda_path), without_root(b->table.gcda_path));
}

/* GCC's stamp is the low 32 bits of its clock in milliseconds, which repeat after 49 days; under
 * -frandom-seed it is all ones. One day is allowed for machines whose clocks differ. */
static int64_t compile_time(uint32_t stamp, int64_t seen)
{
    if (stamp == 0 || stamp == UINT32_MAX)
        return seen;
    int64_t latest = count_add(seen, MS_PER_DAY);
    return count_add(latest, -(int64_t)((uint32_t)latest - stamp));
}

void object_set_seen(struct object *object, int64_t seen)
{
    object->compiled = object->table_compiled = compile_time(object->table.stamp, seen);
}

bool object_knows_compiler(const struct table *table)
{
    struct dialect dialect;
    return dialect_of(table->gcov_version, &dialect) && !(table->kinds >> dialect.kinds);
}

static bool any_graph(const struct table *table)
{
    for (struct table_walk walk = table_walk(table); table_next(&walk);)
        if (walk.function.graph.size)
            return true;
    return false;
}

static uint64_t hash_of(const struct table *table)
{
    uint64_t hash = checksum_after(index_hash_text(table->directory), table->functions);
    return checksum_after(hash, table->notebook);
}

struct object object_of_table(const struct table *table, int64_t seen)
{
    struct object object = {
        .table = *table,
        .tally = {.shape = table->shape},
        .origin = table->gcda_path,
        .table_hash = hash_of(table),
        .has_graphs = any_graph(table),
    };
    object_set_path(&object, table->gcda_path);
    object_set_seen(&object, seen);
    return object;
}

static struct table table_in(const struct writer *writer)
{
    struct cursor cursor = cursor_over(writer_span(writer));
    struct table table;
    table_read(&cursor, &table);
    return table;
}

struct object object_of_gcda(const struct gcda *gcda, const char *path, int64_t seen,
                             struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    gcda_write_table(&writer, gcda, path);
    struct table table = table_in(&writer), fuller = table;
    struct tally tally;
    if (gcda_adopt_notes(gcda, &fuller) &&
        gcda_read_counts(gcda, &fuller, &tally, scratch) == GCDA_READ)
        table = fuller;
    else
        gcda_read_counts(gcda, &table, &tally, scratch);
    struct object object = object_of_table(&table, seen);
    object.summary = gcda->summary;
    object.tally = tally;
    return object;
}

static bool same_function(const struct table_function *a, const struct table_function *b)
{
    return a->ident == b->ident && a->lineno_checksum == b->lineno_checksum &&
           a->cfg_checksum == b->cfg_checksum && memcmp(a->words, b->words, sizeof a->words) == 0;
}

bool object_same_table(const struct object *a, const struct object *b)
{
    return a->table_hash == b->table_hash && a->table.kinds == b->table.kinds &&
           memcmp(&a->table.shape, &b->table.shape, sizeof a->table.shape) == 0;
}

bool object_same_build(const struct object *a, const struct object *b)
{
    const struct table *x = &a->table, *y = &b->table;
    if (x->gcov_version != y->gcov_version || x->checksum != y->checksum ||
        source_checksums_differ(x->source_checksum, y->source_checksum) ||
        x->function_count != y->function_count || (x->kinds != y->kinds && x->kinds && y->kinds))
        return false;
    if (object_same_table(a, b))
        return true;

    uint64_t words = 0;
    for (struct table_walk i = table_walk(x), j = table_walk(y);
         table_next(&i) && table_next(&j);) {
        const struct table_function *kept =
            function_is_left_out(&i.function) ? &j.function : &i.function;
        if (!function_is_left_out(&j.function) && !same_function(kept, &j.function))
            return false;
        for (unsigned kind = 0; kind < COUNTER_KINDS; kind++)
            words += kept->words[kind];
    }
    return words <= TALLY_WORD_LIMIT;
}

bool object_is_newer(const struct object *a, const struct object *b)
{
    if (a->compiled != b->compiled)
        return a->compiled > b->compiled;
    if (a->table.stamp != b->table.stamp)
        return a->table.stamp > b->table.stamp;
    if (a->table_hash != b->table_hash)
        return a->table_hash > b->table_hash;
    if (a->table.checksum != b->table.checksum)
        return a->table.checksum > b->table.checksum;
    return a->table.gcov_version > b->table.gcov_version;
}

/* Writes `table`, with the functions that it leaves out taken from `other`. */
static void write_filled(struct writer *writer, struct table table, const struct table *other)
{
    struct table_function *functions =
        SCRATCH_ARRAY(writer->scratch, struct table_function, table.function_count);
    struct table_function *next = functions;
    for (struct table_walk i = table_walk(&table), j = table_walk(other);
         table_next(&i) && table_next(&j); next++) {
        *next = i.function;
        if (function_is_left_out(next) && !function_is_left_out(&j.function))
            *next = j.function;
    }
    table.kinds |= other->kinds;
    table_write(writer, &table, functions);
}

struct object object_of_both(const struct object *better, const struct object *other,
                             struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    write_filled(&writer, better->table, &other->table);
    struct table table = table_in(&writer);
    return object_of_table(&table, 0);
}

void object_write_table(struct writer *writer, const struct object *object)
{
    write_filled(writer, object->table, &object->table);
}

struct object object_without_counts(const struct object *object)
{
    struct object empty = *object;
    empty.summary = (struct gcda_summary){0};
    empty.tally = (struct tally){.shape = object->table.shape};
    empty.packed = (struct span){0};
    empty.sorted_values = 0;
    return empty;
}

void object_unpack(struct object *object, struct scratch *scratch)
{
    if (!object->packed.size)
        return;
    struct cursor packed = cursor_over(object->packed);
    packed_add(&packed, &object->tally, scratch);
    object->packed.size = 0;
}

static int64_t less(int64_t a, int64_t b)
{
    return count_add(a, b == INT64_MIN ? INT64_MAX : -b);
}

/* A top-N value that a .gcda had no room for can come out negative, which the trimming mends. */
struct object object_less(const struct object *whole, const struct object *part,
                          struct scratch *scratch)
{
    struct object rest = *whole;
    tally_subtract(&rest.tally, &whole->tally, &part->tally, scratch);
    repair_trim(&rest.table, &rest.tally, scratch);
    rest.summary.runs = less(whole->summary.runs, part->summary.runs);
    rest.summary.sum_max = less(whole->summary.sum_max, part->summary.sum_max);
    return rest;
}

bool object_is_for_coverage(const struct object *object)
{
    return object->table.kinds && !(object->table.kinds >> COUNTER_FIRST_RUN & 1);
}

int64_t object_work(const struct object *object)
{
    int64_t work = packed_sum_arcs(object->packed, &object->table.shape);
    if (object->tally.words)
        for (uint32_t i = 0; i < object->table.shape.start[COUNTER_ARCS + 1]; i++)
            work = count_add(work, object->tally.words[i]);
    return work;
}
