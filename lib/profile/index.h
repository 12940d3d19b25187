/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A hash index over an array that someone else keeps. Several items may share a hash.
 *
 *     for (struct index_search search = index_search(&index, hash); index_next(&search);)
 *         if (is_it(&items[search.item])) ...
 */
#ifndef ARCTALLY_PROFILE_INDEX_H
#define ARCTALLY_PROFILE_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start with zeros. */
struct index {
    struct index_slot *slots;
    size_t capacity, count;
};

struct index_search {
    const struct index *index;
    uint64_t hash;
    size_t place;
    size_t item;
};

uint64_t index_hash_text(const char *text);

void index_add(struct index *index, uint64_t hash, size_t item);

struct index_search index_search(const struct index *index, uint64_t hash);
bool index_next(struct index_search *search);

/* For an index that serves as a set of hashes. */
bool index_has(const struct index *index, uint64_t hash);

void index_free(struct index *index);

#endif
