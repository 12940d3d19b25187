/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What a top-N or indirect-call site does when it sees a value other than its last.
 *
 * The table holds the values that libgcov's list would hold, with the same counts. The site's total
 * is added to after the call. Built with general registers only: see thread_call_preserving. */
#include "runtime/count/values.h"

#include "base/pages.h"
#include "format/abi.h"
#include "runtime/count/addressing.h"
#include "runtime/count/target.h"

/* Kept in step with x86_64.S. */
_Static_assert(offsetof(struct abi_site, table) == 16 &&
                   offsetof(struct abi_values, running) == 4 &&
                   offsetof(struct abi_values, counts) == 8 &&
                   offsetof(struct abi_values, values) == 272 &&
                   offsetof(struct abi_values, buckets) == 656,
               "x86_64.S reads these");

enum { NOT_COUNTED = ABI_VALUES, NOT_FOUND };

/* A site samples every call at first, then one in a gap that grows with its total. */
enum { TOTAL_PER_GAP = 16, LONGEST_GAP = 1024 };

/* No function has this address. A site that has it is on the list, where one that has 0 is not. */
enum { FORGOTTEN = 1 };

/* A piece of the list of indirect-call sites that have been used, in all shards. */
enum { SITES_IN_A_PIECE = 2046 };
struct call_sites {
    struct call_sites *earlier;
    uint64_t count;
    struct abi_site *each[SITES_IN_A_PIECE];
};

static void *note_in_new_piece(void *site)
{
    struct call_sites *piece = pages_get(sizeof *piece);
    if (!piece) {
        own_shards->has_unlisted_call_sites = true;
        return NULL;
    }
    piece->each[piece->count++] = site;
    piece->earlier = __atomic_load_n(&own_shards->call_sites, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&own_shards->call_sites, &piece->earlier, piece, false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        continue;
    return NULL;
}

static void note_call_site(struct abi_site *site)
{
    struct call_sites *piece = __atomic_load_n(&own_shards->call_sites, __ATOMIC_ACQUIRE);
    uint64_t place = piece ? __atomic_fetch_add(&piece->count, 1, __ATOMIC_RELAXED) : UINT64_MAX;
    if (place < SITES_IN_A_PIECE)
        __atomic_store_n(&piece->each[place], site, __ATOMIC_RELEASE);
    else
        thread_call_preserving(note_in_new_piece, site);
}

static struct abi_values *existing_table(const struct abi_site *site)
{
    return (struct abi_values *)((uintptr_t)site + (uintptr_t)site->table);
}

struct address_range {
    uintptr_t start;
    size_t size;
    int64_t replacement;
};

/* Calls `visit` with each address that a listed site holds, and with its profile id, for as long as
 * that returns true. The sites' threads may be using them. */
static bool visit_addresses(const struct shards *shards,
                            bool (*visit)(int64_t *address, uint32_t id, const void *context),
                            const void *context)
{
    const struct call_sites *piece = __atomic_load_n(&shards->call_sites, __ATOMIC_ACQUIRE);
    for (; piece; piece = piece->earlier) {
        for (size_t i = 0; i < piece->count && i < SITES_IN_A_PIECE; i++) {
            struct abi_site *site = __atomic_load_n(&piece->each[i], __ATOMIC_ACQUIRE);
            if (site && !visit(&site->value, site->table ? 0 : site->id, context))
                return false;
            struct abi_values *table = site && site->table ? existing_table(site) : NULL;
            for (uint32_t entry = 0; table && entry < table->used && entry < ABI_VALUES; entry++)
                if (!visit(&table->values[entry], table->ids[entry], context))
                    return false;
        }
    }
    return true;
}

/* An entry keeps its id and its count, and gets a new address when its function is next called. Its
 * bit stays in the old bucket, where it costs a comparison. */
static bool forget(int64_t *address, uint32_t id, const void *context)
{
    (void)id;
    const struct address_range *range = context;
    int64_t seen = __atomic_load_n(address, __ATOMIC_RELAXED);
    if ((uintptr_t)seen - range->start < range->size)
        __atomic_compare_exchange_n(address, &seen, range->replacement, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
    return true;
}

static bool has_id(int64_t *address, uint32_t id, const void *context)
{
    (void)address, (void)context;
    return id != ABI_ID_PENDING;
}

void values_forget_addresses(struct shards *shards, uintptr_t start, size_t size)
{
    visit_addresses(shards, forget, &(struct address_range){start, size, FORGOTTEN});
}

bool values_forget_all_addresses(struct shards *shards)
{
    if (shards->has_unlisted_call_sites || !visit_addresses(shards, has_id, NULL))
        return false;
    visit_addresses(shards, forget, &(struct address_range){0, SIZE_MAX, 0});
    return true;
}

void values_drop_call_sites(struct shards *shards)
{
    for (struct call_sites *piece; (piece = shards->call_sites);) {
        shards->call_sites = piece->earlier;
        pages_put(piece, sizeof *piece);
    }
    shards->has_unlisted_call_sites = false;
}

static uint32_t *bucket_of(struct abi_values *table, int64_t value)
{
    return &table->buckets[(uint64_t)value * ABI_HASH >> (64 - ABI_BUCKET_BITS)];
}

static uint32_t find_value(struct abi_values *table, int64_t value)
{
    for (uint32_t entries = *bucket_of(table, value); entries; entries &= entries - 1)
        if (table->values[__builtin_ctz(entries)] == value)
            return (uint32_t)__builtin_ctz(entries);
    return NOT_FOUND;
}

/* A parked spool file keeps the ids of earlier processes, but not their addresses. */
static uint32_t find_id(const struct abi_values *table, uint32_t id)
{
    for (uint32_t i = 0; id != ABI_ID_PENDING && i < table->used; i++)
        if (table->ids[i] == id)
            return i;
    return NOT_FOUND;
}

static void assign(struct abi_values *table, uint32_t entry, int64_t value, uint32_t id)
{
    *bucket_of(table, table->values[entry]) &= ~(1U << entry);
    table->values[entry] = value;
    table->ids[entry] = id;
    *bucket_of(table, value) |= 1U << entry;
}

static void *take_table(void *site)
{
    return shard_take_from_pool(own_shards, site, sizeof(struct abi_values));
}

/* With no room for a table, the site goes on crediting its first value. */
static struct abi_values *table_of(struct abi_site *site, bool indirect)
{
    if (site->table)
        return existing_table(site);
    struct abi_values *table = thread_call_preserving(take_table, site);
    if (!table)
        return NULL;
    if (indirect && !site->id) {
        table->running = NOT_COUNTED;
    } else {
        assign(table, 0, site->value, site->id);
        table->used = 1;
    }
    table->counts[table->running] = ABI_RUNNING;
    __atomic_store_n(&site->table, (int64_t)((uintptr_t)table - (uintptr_t)site), __ATOMIC_RELEASE);
    return table;
}

/* A new value wears down the first of the rarest, and takes its place when nothing is left. */
static uint32_t make_room(struct abi_values *table, uint64_t weight)
{
    if (table->used < ABI_VALUES)
        return table->used++;
    uint32_t rarest = 0;
    uint64_t least = table->counts[0];
    for (uint32_t i = 1; i < ABI_VALUES && least > 1; i++) {
        if (table->counts[i] < least) {
            least = table->counts[i];
            rarest = i;
        }
    }
    table->counts[rarest] = least > weight ? least - weight : 0;
    return least > weight ? NOT_FOUND : rarest;
}

static void record(struct abi_site *site, int64_t value, bool indirect, uint64_t weight)
{
    uint32_t id = 0;
    if (indirect && !site->value)
        note_call_site(site);
    if (!site->table) {
        id = indirect ? target_id((uintptr_t)value) : 0;
        if (!site->total || (indirect && id == site->id && id != ABI_ID_PENDING)) {
            site->id = id;
            site->value = value;
            return;
        }
    }
    struct abi_values *table = table_of(site, indirect);
    if (!table)
        return;
    uint32_t entry = find_value(table, value);
    if (entry == NOT_FOUND && indirect) {
        id = target_id((uintptr_t)value);
        entry = id ? find_id(table, id) : NOT_COUNTED;
        if (entry < ABI_VALUES)
            assign(table, entry, value, id);
    }

    uint32_t last = table->running;
    table->counts[last] += site->total - ABI_RUNNING;
    if (entry == NOT_FOUND && (entry = make_room(table, weight)) != NOT_FOUND)
        assign(table, entry, value, id);
    if (entry == NOT_FOUND) {
        /* The last value's run goes on, less the calls that are about to be added to it. */
        table->counts[last] -= site->total + weight - ABI_RUNNING;
        return;
    }
    table->counts[entry] -= site->total - ABI_RUNNING;
    table->running = entry;
    site->value = value;
}

static void sample(struct abi_site *site, int64_t value, bool indirect)
{
    /* The gap varies, so that it cannot fall into step with a loop. */
    uint64_t limit = site->total / TOTAL_PER_GAP + 1;
    limit = limit < LONGEST_GAP ? limit : LONGEST_GAP;
    uint64_t noise = site->total * ABI_HASH;
    noise = (noise ^ noise >> 32) * ABI_HASH >> 32;
    uint64_t weight = 1 + (noise * limit >> 32);
    if (value != site->value)
        record(site, value, indirect, weight);
    site->countdown = (int32_t)weight - 1;
    site->total += weight;
}

/* A site in the counter section has no table, so the others need no further test. */
static struct abi_site *in_own_shard(struct abi_site *site)
{
    return site->table ? site : addressing_resolve(site);
}

#define ENTRY_POINT(name)                                                         \
    void name(struct abi_site *site, int64_t value) __asm__("__arctally_" #name); \
    void name(struct abi_site *site, int64_t value)

ENTRY_POINT(topn_miss)
{
    record(in_own_shard(site), value, false, 1);
}

ENTRY_POINT(indirect_miss)
{
    record(in_own_shard(site), value, true, 1);
}

ENTRY_POINT(topn_sample)
{
    sample(in_own_shard(site), value, false);
}

ENTRY_POINT(indirect_sample)
{
    sample(in_own_shard(site), value, true);
}
