/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The value profilers that stock GCC's code calls. Each has a plain and an atomic form. */
#include "base/pages.h"
#include "runtime/stock/libgcov.h"

#include <stdbool.h>

/* A caller sets this, and its callee reads it, maybe in another module. */
__attribute__((visibility("default"))) __thread struct {
    void *callee;
    int64_t *site;
} __gcov_indirect_call;

int64_t __gcov_time_profiler_counter;

enum { CHUNK_SITES = 127 };

static struct chunk {
    struct chunk *earlier;
    uint64_t used;
    struct gcov_value values[CHUNK_SITES][GCOV_SITE_VALUES];
} * newest_chunk;

static struct gcov_value *take_values(void)
{
    struct chunk *chunk = __atomic_load_n(&newest_chunk, __ATOMIC_ACQUIRE);
    uint64_t index = chunk ? __atomic_fetch_add(&chunk->used, 1, __ATOMIC_RELAXED) : CHUNK_SITES;
    if (index < CHUNK_SITES)
        return chunk->values[index];

    chunk = pages_get(sizeof *chunk);
    if (!chunk)
        return NULL;
    chunk->used = 1;
    chunk->earlier = __atomic_exchange_n(&newest_chunk, chunk, __ATOMIC_ACQ_REL);
    return chunk->values[0];
}

void gcov_release_values(void (*release)(void *, size_t))
{
    for (struct chunk *chunk; (chunk = newest_chunk);) {
        newest_chunk = chunk->earlier;
        release(chunk, sizeof *chunk);
    }
}

static inline void add(int64_t *counter, int64_t amount, bool atomic)
{
    if (atomic)
        __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
    else
        *counter = (int64_t)((uint64_t)*counter + (uint64_t)amount);
}

static inline void count_interval(int64_t *counters, int64_t value, int start, unsigned steps,
                                  bool atomic)
{
    int64_t step = (int64_t)((uint64_t)value - (uint64_t)start);
    add(&counters[step < 0 ? steps + 1 : step < steps ? step : steps], 1, atomic);
}

static inline void count_pow2(int64_t *counters, int64_t value, bool atomic)
{
    uint64_t bits = (uint64_t)value;
    add(&counters[bits && !(bits & (bits - 1))], 1, atomic);
}

static inline void count_average(int64_t *counters, int64_t value, bool atomic)
{
    add(&counters[0], value, atomic);
    add(&counters[1], 1, atomic);
}

static inline void count_ior(int64_t *counters, int64_t value, bool atomic)
{
    if (atomic)
        __atomic_fetch_or(counters, value, __ATOMIC_RELAXED);
    else
        *counters |= value;
}

/* In a full site, a new value costs the rarest a count, and takes its place when it has none. */
static void wear_down(struct gcov_value *values, int64_t value)
{
    struct gcov_value *rarest = values;
    for (unsigned i = 1; i < GCOV_SITE_VALUES; i++)
        if (values[i].count < rarest->count)
            rarest = &values[i];
    if (--rarest->count < 1)
        *rarest = (struct gcov_value){value, 1};
}

static void add_value(struct gcov_site *site, int64_t value)
{
    struct gcov_value *none = NULL;
    if (!site->values)
        __atomic_compare_exchange_n(&site->values, &none, take_values(), false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
    struct gcov_value *values = __atomic_load_n(&site->values, __ATOMIC_ACQUIRE);
    uint64_t used = __atomic_load_n(&site->used, __ATOMIC_RELAXED);
    if (!values)
        return;
    while (used < GCOV_SITE_VALUES) {
        if (__atomic_compare_exchange_n(&site->used, &used, used + 1, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
            values[used].value = value;
            add(&values[used].count, 1, true);
            return;
        }
    }
    wear_down(values, value);
}

static inline void count_value(int64_t *counters, int64_t value, bool atomic)
{
    struct gcov_site *site = (struct gcov_site *)counters;
    add(&site->total, 1, atomic);
    uint64_t used = __atomic_load_n(&site->used, __ATOMIC_ACQUIRE);
    for (uint64_t i = 0; i < used; i++) {
        if (site->values[i].value == value) {
            add(&site->values[i].count, 1, atomic);
            return;
        }
    }
    add_value(site, value);
}

static inline void count_callee(int64_t profile_id, void *function, bool atomic)
{
    if (__gcov_indirect_call.callee == function)
        count_value(__gcov_indirect_call.site, profile_id, atomic);
    __gcov_indirect_call.callee = NULL;
}

#define PROFILER(name, parameters, body, ...)                         \
    void __gcov_##name parameters, __gcov_##name##_atomic parameters; \
    void __gcov_##name parameters                                     \
    {                                                                 \
        body(__VA_ARGS__, false);                                     \
    }                                                                 \
    void __gcov_##name##_atomic parameters                            \
    {                                                                 \
        body(__VA_ARGS__, true);                                      \
    }

/* clang-format off */
PROFILER(interval_profiler, (int64_t *counters, int64_t value, int start, unsigned steps),
         count_interval, counters, value, start, steps)
PROFILER(pow2_profiler, (int64_t *counters, int64_t value), count_pow2, counters, value)
PROFILER(average_profiler, (int64_t *counters, int64_t value), count_average, counters, value)
PROFILER(ior_profiler, (int64_t *counters, int64_t value), count_ior, counters, value)
PROFILER(topn_values_profiler, (int64_t *counters, int64_t value), count_value, counters, value)
PROFILER(indirect_call_profiler_v4, (int64_t id, void *function), count_callee, id, function)
/* clang-format on */
