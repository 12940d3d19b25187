/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/stock/objects.h"

#include "base/checksum.h"
#include "base/pages.h"
#include "format/dialect.h"
#include "format/table.h"
#include "runtime/os/log.h"
#include "runtime/stock/libgcov.h"

#include <string.h>

/* Constructors add to this list without the lock. Its objects get their entries on demand. */
static struct gcov_info *newest;

static struct entry {
    const struct gcov_info *info;
    struct stock_object object;
} * entries;
static size_t entry_count;
static struct scratch lasting = {.source = &pages_source};

void __gcov_init(struct gcov_info *info)
{
    struct dialect dialect;
    if (!dialect_of(info->version, &dialect)) {
        log_error(0, "an object from a GCC before %d is not counted; compile it with a later one",
                  OLDEST_GCC);
        return;
    }
    info->next = newest;
    __atomic_store_n(&newest, info, __ATOMIC_RELEASE);
}

static unsigned known_kinds(const struct gcov_info *info)
{
    struct dialect dialect;
    dialect_of(info->version, &dialect);
    return dialect.kinds;
}

static const struct gcov_functions *functions_of(const struct gcov_info *info)
{
    return (const struct gcov_functions *)&info->merge[known_kinds(info)];
}

static uint32_t kinds_of(const struct gcov_info *info)
{
    uint32_t kinds = 0;
    for (unsigned kind = known_kinds(info); kind--;)
        kinds |= (uint32_t)(info->merge[kind] != NULL) << kind;
    return kinds;
}

static bool owns(const struct gcov_info *info, const struct gcov_function *function)
{
    return function && function->owner == info;
}

/* Goes through the arrays of an object's counters, function by function. */
struct array_walk {
    const struct gcov_info *info;
    const struct gcov_functions *functions;
    uint32_t kinds, kinds_left;
    uint32_t functions_begun;
    unsigned kind;
    const struct gcov_counters *array;
};

static struct array_walk walk_arrays(const struct gcov_info *info)
{
    return (struct array_walk){
        .info = info, .functions = functions_of(info), .kinds = kinds_of(info)};
}

static bool next_array(struct array_walk *walk)
{
    if (walk->kinds_left)
        walk->array++;
    while (!walk->kinds_left) {
        if (walk->functions_begun == walk->functions->count)
            return false;
        const struct gcov_function *function = walk->functions->each[walk->functions_begun++];
        if (owns(walk->info, function)) {
            walk->array = function->counters;
            walk->kinds_left = walk->kinds;
        }
    }
    walk->kind = (unsigned)__builtin_ctz(walk->kinds_left);
    walk->kinds_left &= walk->kinds_left - 1;
    return true;
}

/* What the walk's array takes in a tally. */
static uint32_t words_of(const struct array_walk *walk)
{
    uint32_t count = walk->array->count;
    return counter_has_values(walk->kind) ? count / GCOV_SITE_WORDS * TOPN_WORDS : count;
}

size_t stock_object_count(void)
{
    const struct gcov_info *first = __atomic_load_n(&newest, __ATOMIC_ACQUIRE);
    size_t announced = 0;
    for (const struct gcov_info *info = first; info; info = info->next)
        announced++;
    if (announced == entry_count)
        return announced;

    struct entry *longer = SCRATCH_ARRAY(&lasting, struct entry, announced);
    if (!longer)
        return announced;
    if (entry_count)
        memcpy(longer, entries, entry_count * sizeof *entries);
    for (size_t i = announced; i > entry_count; first = first->next)
        longer[--i].info = first;
    entries = longer;
    return entry_count = announced;
}

static void describe_functions(const struct gcov_info *info, struct table_function *functions)
{
    for (struct array_walk walk = walk_arrays(info); next_array(&walk);) {
        const struct gcov_function *source = walk.functions->each[walk.functions_begun - 1];
        struct table_function *function = &functions[walk.functions_begun - 1];
        function->ident = source->ident;
        function->lineno_checksum = source->lineno_checksum;
        function->cfg_checksum = source->cfg_checksum;
        function->words[walk.kind] = words_of(&walk);
    }
}

static bool make_table(struct entry *entry, struct scratch *scratch)
{
    const struct gcov_info *info = entry->info;
    struct dialect dialect;
    dialect_of(info->version, &dialect);
    struct table table = {
        .gcov_version = info->version,
        .stamp = info->stamp,
        .checksum = dialect.has_checksum ? info->checksum : 0,
        .kinds = kinds_of(info),
        .gcda_path = info->gcda_path,
        .function_count = functions_of(info)->count,
    };
    struct table_function *functions =
        SCRATCH_ARRAY(scratch, struct table_function, table.function_count);
    if (!functions)
        return false;
    describe_functions(info, functions);

    struct writer writer = {.scratch = scratch};
    table_write(&writer, &table, functions);
    uint8_t *copy = writer.failed ? NULL : scratch_take(&lasting, writer.size, 1);
    if (!copy)
        return false;
    entry->object.id = checksum(writer_span(&writer));
    entry->object.table = (struct span){memcpy(copy, writer.bytes, writer.size), writer.size};
    return true;
}

/* All at once, to share one scratch. */
static void make_tables(void)
{
    struct scratch scratch = {.source = &pages_source};
    for (struct entry *entry = entries; entry < entries + entry_count; entry++) {
        struct scratch_mark mark = scratch_mark(&scratch);
        if (!entry->object.table.size && !make_table(entry, &scratch))
            break;
        scratch_rewind(&scratch, mark);
    }
    scratch_release(&scratch);
}

bool stock_object(size_t index, struct stock_object *object)
{
    if (index >= entry_count)
        stock_object_count();
    if (index >= entry_count)
        return false;
    if (!entries[index].object.table.size)
        make_tables();
    *object = entries[index].object;
    return object->table.size != 0;
}

static bool read_sites(const struct gcov_counters *array, uint32_t word, struct tally *tally,
                       struct scratch *scratch)
{
    const struct gcov_site *site = (const struct gcov_site *)array->values;
    for (uint32_t left = array->count / GCOV_SITE_WORDS; left--; site++, word += TOPN_WORDS) {
        uint64_t used = __atomic_load_n(&site->used, __ATOMIC_ACQUIRE);
        for (uint64_t i = 0; i < used; i++) {
            struct tally_value value = {word, site->values[i].value, site->values[i].count};
            if (!tally_append(tally, value, scratch))
                return false;
        }
        tally->words[word + TOPN_TOTAL] = site->total;
    }
    return true;
}

static bool has_counts(const struct gcov_info *info)
{
    for (struct array_walk walk = walk_arrays(info); next_array(&walk);)
        for (uint32_t i = 0; i < walk.array->count; i++)
            if (walk.array->values[i])
                return true;
    return false;
}

bool stock_read(size_t index, struct tally *tally, struct scratch *scratch)
{
    struct stock_object object;
    if (!stock_object(index, &object))
        return false;
    struct table table;
    struct cursor cursor = cursor_over(object.table);
    table_read(&cursor, &table);
    *tally = (struct tally){.shape = table.shape};
    if (!has_counts(entries[index].info))
        return true;
    if (!tally_words(tally, scratch))
        return false;

    uint32_t *next_word = table.shape.start;
    for (struct array_walk walk = walk_arrays(entries[index].info); next_array(&walk);) {
        if (!counter_has_values(walk.kind))
            memcpy(&tally->words[next_word[walk.kind]], walk.array->values,
                   walk.array->count * sizeof *tally->words);
        else if (!read_sites(walk.array, next_word[walk.kind], tally, scratch))
            return false;
        next_word[walk.kind] += words_of(&walk);
    }
    tally_normalise(tally);
    return true;
}

/* Writes only where it must, so that a forked child does not copy pages of zeros. */
static void clear_counters(bool sums_too)
{
    for (const struct gcov_info *info = newest; info; info = info->next)
        for (struct array_walk walk = walk_arrays(info); next_array(&walk);)
            if (sums_too || !counter_is_sum(walk.kind))
                for (uint32_t i = 0; i < walk.array->count; i++)
                    if (walk.array->values[i])
                        walk.array->values[i] = 0;
}

void stock_clear_bits(void)
{
    clear_counters(false);
}

void stock_after_fork(void)
{
    clear_counters(true);
    lasting = (struct scratch){.source = &pages_source}; /* Another thread may have been in it. */
    entry_count = 0;
}

void stock_stop(void (*release)(void *, size_t))
{
    newest = NULL;
    entry_count = 0;
    scratch_release(&lasting);
    gcov_release_values(release);
}
