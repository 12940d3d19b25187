/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/live/rescue.h"

#include "base/pages.h"

#include <string.h>

static bool rescue(uint8_t *page)
{
    size_t size = machine_page_size();
    if (!machine_can_read((uintptr_t)page))
        return pages_replace(page, size);
    void *copy = pages_get(size);
    return copy && !pages_move(memcpy(copy, page, size), size, page);
}

bool live_rescue_page(struct live_file *live, uintptr_t address)
{
    uint8_t *page = (uint8_t *)(address & -machine_page_size());
    size_t size = live->shards->geometry.size;
    const struct shard *shard = shards_newest(live->shards);
    while (shard->next && address - (uintptr_t)shard->counters >= size)
        shard = shard->next;
    bool is_shard = shard->next && shard->memory != SHARD_PRIVATE;
    bool is_shared_word = live->shared && address - (uintptr_t)live->shared < sizeof *live->shared;
    if (!is_shard && !is_shared_word)
        return false;
    if (is_shared_word || shard->memory == SHARD_IN_FILE)
        live_advance(live, LIVE_TEAR);
    /* A process may run out of mappings. The shard's counts are then worth less than its life. */
    return rescue(page) || (is_shard && pages_replace(shard->counters, size));
}

/* A file is cut from its end, so the pages that can be read come first. */
static void replace_missing_pages(uint8_t *memory, size_t size)
{
    size_t kept = 0;
    while (kept < size && machine_can_read((uintptr_t)memory + kept))
        kept += machine_page_size();
    if (kept < size)
        pages_replace(memory + kept, size - kept);
}

static bool has_its_mark(const struct live_file *live, const struct shard *shard)
{
    uint8_t mark[DYN_MARK_SIZE];
    dyn_shard_mark(live->id, live->cells.offset + shard->cell * live->cells.stride, mark);
    return memcmp(shard_mark(live->shards, shard), mark, sizeof mark) == 0;
}

bool live_check(struct live_file *live)
{
    struct shards *shards = live->shards;
    bool is_whole = true;
    for (struct shard *shard = shards_newest(shards); shard->next; shard = shard->next) {
        if (shard->memory != SHARD_PRIVATE &&
            !machine_can_read((uintptr_t)shard_mark(shards, shard)))
            replace_missing_pages((uint8_t *)shard->counters, shards->geometry.size);
        if (shard->memory == SHARD_IN_FILE && !has_its_mark(live, shard))
            is_whole = false;
    }
    if (!is_whole)
        live_advance(live, LIVE_TEAR);
    return is_whole;
}
