/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/index.h"

#include "base/checksum.h"
#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

struct index_slot {
    uint64_t hash;
    size_t item_after; /* The item's number plus one; 0 in a free slot. */
};

uint64_t index_hash_text(const char *text)
{
    return checksum((struct span){(const uint8_t *)text, strlen(text)});
}

/* Stirs once more, since some callers' hashes are plain numbers. */
static size_t home_of(uint64_t hash)
{
    return (size_t)(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static void place(struct index *index, struct index_slot slot)
{
    size_t at = home_of(slot.hash);
    while (index->slots[at & (index->capacity - 1)].item_after)
        at++;
    index->slots[at & (index->capacity - 1)] = slot;
    index->count++;
}

void index_add(struct index *index, uint64_t hash, size_t item)
{
    if (2 * index->count >= index->capacity) {
        struct index larger = {.capacity = index->capacity ? 2 * index->capacity : 16};
        larger.slots = xcalloc(larger.capacity, sizeof *larger.slots);
        for (size_t i = 0; i < index->capacity; i++)
            if (index->slots[i].item_after)
                place(&larger, index->slots[i]);
        free(index->slots);
        *index = larger;
    }
    place(index, (struct index_slot){hash, item + 1});
}

struct index_search index_search(const struct index *index, uint64_t hash)
{
    return (struct index_search){.index = index, .hash = hash, .place = home_of(hash)};
}

bool index_next(struct index_search *search)
{
    const struct index *index = search->index;
    while (index->capacity) {
        const struct index_slot *slot = &index->slots[search->place++ & (index->capacity - 1)];
        if (!slot->item_after)
            break;
        search->item = slot->item_after - 1;
        if (slot->hash == search->hash)
            return true;
    }
    return false;
}

bool index_has(const struct index *index, uint64_t hash)
{
    struct index_search search = index_search(index, hash);
    return index_next(&search);
}

void index_free(struct index *index)
{
    free(index->slots);
    *index = (struct index){0};
}
