/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each byte is guessed from what followed the same three bytes before. One bit says whether the
 * guess was right, and eight more spell the byte if not. The bits go through an arithmetic coder,
 * at odds that are learnt on the way. */
#include "notes/arithmetic.h"

enum { CERTAIN = 1 << 16, LONGEST_RUN = 15, PLACE_BITS = 14 };

/* No chance comes closer than this to 0 or to CERTAIN. So a byte takes over 1/64 of a bit, which
 * bounds the memory and time that a short, damaged input can ask for. */
enum { LEAST_CHANCE = CERTAIN / 64, MOST_GROWTH = 8 * 64 };

/* How much likelier a 1 is than one half, in parts of CERTAIN. */
typedef int16_t bias;

struct model {
    bias right[LONGEST_RUN + 1];     /* By how many guesses in a row were right. */
    bias bit[256];                   /* By the byte's higher bits, under a leading 1. */
    bias bit_after[256][256];        /* By the byte before, and then the same. */
    uint32_t place[1 << PLACE_BITS]; /* By a hash of three bytes, where they last ended, or 0. */
};

struct decoder {
    struct cursor input;
    uint32_t low, high;
    uint32_t window; /* Four bytes of input, as a number between `low` and `high`. */
};

static void shift(struct decoder *decoder)
{
    struct span next = cursor_span(&decoder->input, 1);
    decoder->window = decoder->window << 8 | (next.size ? *next.bytes : 0);
    decoder->low <<= 8;
    decoder->high = decoder->high << 8 | 0xff;
}

static inline bool read_bit(struct decoder *decoder, int odds)
{
    uint32_t chance = (uint32_t)(CERTAIN / 2 + odds);
    uint32_t middle =
        decoder->low + (uint32_t)((uint64_t)(decoder->high - decoder->low) * chance / CERTAIN);
    bool bit = decoder->window <= middle;
    decoder->low = bit ? decoder->low : middle + 1;
    decoder->high = bit ? middle : decoder->high;
    while (decoder->low >> 24 == decoder->high >> 24)
        shift(decoder);
    return bit;
}

static void learn(bias *odds, bool bit, int slowness)
{
    const int most = CERTAIN / 2 - LEAST_CHANCE;
    *odds = (bias)(*odds + ((bit ? most : -most) - *odds) / slowness);
}

static uint8_t read_spelt_byte(struct decoder *decoder, struct model *model, uint8_t before)
{
    unsigned known = 1;
    while (known <= UINT8_MAX) {
        bias *alone = &model->bit[known], *after = &model->bit_after[before][known];
        bool bit = read_bit(decoder, (*alone + *after) / 2);
        learn(alone, bit, 16);
        learn(after, bit, 4);
        known = known << 1 | bit;
    }
    return (uint8_t)known;
}

static void read_bytes(struct decoder *decoder, struct model *model, uint8_t *bytes, size_t size)
{
    uint32_t recent = 0, guess = 0, run = 0;
    for (uint32_t i = 0; i < size && !decoder->input.error; i++) {
        uint32_t *place = &model->place[(recent << 8) * 0x9e3779b1U >> (32 - PLACE_BITS)];
        guess = run ? guess + 1 : *place;
        *place = i;

        bool is_right = false;
        if (guess) {
            bias *odds = &model->right[run < LONGEST_RUN ? run : LONGEST_RUN];
            is_right = read_bit(decoder, *odds);
            learn(odds, is_right, 16);
        }
        bytes[i] = is_right ? bytes[guess] : read_spelt_byte(decoder, model, (uint8_t)recent);
        run = is_right ? run + 1 : 0;
        recent = recent << 8 | bytes[i];
    }
}

bool arithmetic_decode(struct span packed, struct span *plain, struct scratch *scratch)
{
    struct decoder decoder = {.input = cursor_over(packed), .high = UINT32_MAX};
    size_t size = cursor_below(&decoder.input, (uint64_t)packed.size * MOST_GROWTH);
    if (decoder.input.error)
        return false;
    uint8_t *bytes = SCRATCH_ARRAY(scratch, uint8_t, size);
    struct scratch_mark mark = scratch_mark(scratch);
    struct model *model = SCRATCH_ARRAY(scratch, struct model, 1);
    if (!bytes || !model)
        return false;
    *plain = (struct span){bytes, size};
    for (size_t i = 0; i < sizeof decoder.window; i++)
        shift(&decoder);
    read_bytes(&decoder, model, bytes, size);
    scratch_rewind(scratch, mark);
    return !decoder.input.error;
}
