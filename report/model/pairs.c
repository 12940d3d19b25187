/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/pairs.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <stdlib.h>

/* What two functions must share, from the surest sign to the weakest. */
enum likeness { SAME_LINE, SAME_FILE, SAME_FILE_NAME, SAME_CHECKSUMS, LIKENESSES };

/* 0 if the function cannot be compared that way. */
static uint64_t key_of(const struct model *model, size_t number, enum likeness likeness)
{
    const struct function *function = &model->functions[number];
    if (likeness == SAME_CHECKSUMS)
        return (uint64_t)function->lineno_checksum << 32 | function->ident;
    if (!function->is_named)
        return 0;
    const char *path = model_path(model, function->place.source);
    return 3 * index_hash_text(function->symbol) +
           index_hash_text(likeness == SAME_FILE_NAME ? name_base(path) : path) +
           (likeness == SAME_LINE ? function->place.line : 0);
}

static void pair_by(enum likeness likeness, const struct model *a, const struct model *b,
                    uint32_t *partners, bool *is_taken)
{
    struct index free_ones = {0};
    for (size_t i = 0; i < b->function_count; i++) {
        uint64_t key = is_taken[i] ? 0 : key_of(b, i, likeness);
        if (key)
            index_add(&free_ones, key, i);
    }
    for (size_t i = 0; i < a->function_count && free_ones.count; i++) {
        if (partners[i] != NONE)
            continue;
        struct index_search at = index_search(&free_ones, key_of(a, i, likeness));
        while (partners[i] == NONE && index_next(&at)) {
            if (!is_taken[at.item])
                partners[i] = (uint32_t)at.item;
            is_taken[at.item] = true;
        }
    }
    index_free(&free_ones);
}

uint32_t *pair_functions(const struct model *a, const struct model *b)
{
    uint32_t *partners = xcalloc(a->function_count, sizeof *partners);
    for (size_t i = 0; i < a->function_count; i++)
        partners[i] = NONE;
    bool *is_taken = xcalloc(b->function_count, sizeof *is_taken);
    for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++)
        pair_by(likeness, a, b, partners, is_taken);
    free(is_taken);
    return partners;
}
