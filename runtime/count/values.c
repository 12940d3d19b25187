/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What a top-N or indirect-call site does when it sees a value other than its last.
 *
 * The table holds the values that libgcov's list would hold, with the same counts. The site's total
 * is added to after the call. Built with general registers only: see thread_call_preserving. */
#include "runtime/count/values.h"

#include "format/abi.h"
#include "runtime/count/shard.h"
#include "runtime/count/target.h"
#include "runtime/count/thread.h"

#include <string.h>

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

/* The indirect sites that hold an address. A run that uses more is not a short one. */
enum { MOST_CALLERS = 4096 };
static struct {
    unsigned count;
    bool is_spoiled;
    struct abi_site *sites[MOST_CALLERS];
} callers;

static void note_caller(struct abi_site *site)
{
    if (callers.is_spoiled)
        return;
    unsigned place = __atomic_fetch_add(&callers.count, 1, __ATOMIC_RELAXED);
    if (place < MOST_CALLERS)
        callers.sites[place] = site;
    else
        callers.is_spoiled = true;
}

static uint32_t identify(int64_t address)
{
    uint32_t id = target_id((uintptr_t)address);
    if (id == ABI_ID_PENDING)
        callers.is_spoiled = true;
    return id;
}

static struct abi_values *existing_table(const struct abi_site *site)
{
    return (struct abi_values *)((uintptr_t)site + (uintptr_t)site->table);
}

bool values_forget_addresses(void)
{
    if (callers.is_spoiled)
        return false;
    while (callers.count) {
        struct abi_site *site = callers.sites[--callers.count];
        if (!site) /* We have interrupted note_caller. */
            continue;
        site->value = 0;
        if (site->table) {
            struct abi_values *table = existing_table(site);
            memset(table->values, 0, sizeof table->values);
            memset(table->buckets, 0, sizeof table->buckets);
        }
    }
    return true;
}

void values_after_fork(void)
{
    callers.count = 0;
    callers.is_spoiled = false;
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
    return shard_take_from_pool(site, sizeof(struct abi_values));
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
        note_caller(site);
    if (!site->table) {
        id = indirect ? identify(value) : 0;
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
        id = identify(value);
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

#define ENTRY_POINT(name)                                                         \
    void name(struct abi_site *site, int64_t value) __asm__("__arctally_" #name); \
    void name(struct abi_site *site, int64_t value)

ENTRY_POINT(topn_miss)
{
    record(site, value, false, 1);
}

ENTRY_POINT(indirect_miss)
{
    record(site, value, true, 1);
}

ENTRY_POINT(topn_sample)
{
    sample(site, value, false);
}

ENTRY_POINT(indirect_sample)
{
    sample(site, value, true);
}
