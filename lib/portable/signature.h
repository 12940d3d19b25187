/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The signature of a block: 24 bits that say what the block does, and not where it stands.
 *
 * GCC's own checksum covers only the shape of a graph. Signatures tell a changed function from an
 * unchanged one of the same shape, and let a block be found again after an edit. The plugin makes
 * them (plugin/use/block_hash.h), and a table keeps them in each function's notes. */
#ifndef ARCTALLY_PORTABLE_SIGNATURE_H
#define ARCTALLY_PORTABLE_SIGNATURE_H

#include "base/writer.h"

/* A block with no statement has the signature 0. Files store these bits. */
enum {
    /* A test and its opposite have the same hashes. This bit says that the block's first arc is
     * taken when the hashed form of the test is false. */
    SIGNATURE_NEGATED = 1 << 0,
    SIGNATURE_TEST = 1 << 1,
    SIGNATURE_CALL = 1 << 2,
    SIGNATURE_LOOSE = 0x1ff << 3,   /* Hashes whom the block calls, or else what it works on. */
    SIGNATURE_STRICT = 0xfff << 12, /* Hashes all its statements. */
};

uint32_t signature_loose_bits(uint64_t hash);
uint32_t signature_strict_bits(uint64_t hash);

/* SIGNATURE_CALL and the loose hash, for a callee's assembler name, or "" for an indirect call. */
uint32_t signature_of_call(const char *callee);

/* What is left of a signature for a table of the first release, which has calls but no hashes. */
static inline uint32_t signature_coarse(uint32_t signature, bool branches)
{
    uint32_t call = signature & SIGNATURE_CALL ? signature & (SIGNATURE_CALL | SIGNATURE_LOOSE) : 0;
    return call | (branches ? (uint32_t)SIGNATURE_TEST : 0);
}

uint32_t signature_read(struct cursor *cursor);
void signature_write(struct writer *writer, uint32_t signature);

/* The entry NOTES_BLOCK_HASHES of a function's notes. */
struct block_hashes {
    uint32_t source; /* The number of the string that names the source that was compiled. */
    bool is_shared;  /* The function is inline or a template: many objects may have a copy. */
    uint32_t block_count;
    uint32_t *signatures;
    uint32_t string_site_count;
    uint32_t *string_sites; /* The block of each call of memcpy and its kin that is profiled. */
};

/* False if the entry is empty or damaged. The caller checks the numbers of strings and blocks. */
bool block_hashes_read(struct span entry, struct block_hashes *hashes, struct scratch *scratch);
void block_hashes_write(struct writer *writer, const struct block_hashes *hashes);

#endif
