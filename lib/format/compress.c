/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Each byte is guessed from what followed the same three bytes before. One bit says whether the
 * guess was right, and eight more spell the byte if not. The bits go through an arithmetic coder,
 * at odds that are learnt on the way. Writing and reading share every step. */
#include "format/compress.h"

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

struct coder {
    struct writer *output; /* Null when reading. */
    struct cursor input;
    uint32_t low, high;
    uint32_t window; /* The four bytes of input that lie between them. */
};

static void shift(struct coder *coder)
{
    if (coder->output) {
        writer_bytes(coder->output, &(uint8_t){(uint8_t)(coder->low >> 24)}, 1);
    } else {
        struct span next = cursor_span(&coder->input, 1);
        coder->window = coder->window << 8 | (next.size ? *next.bytes : 0);
    }
    coder->low <<= 8;
    coder->high = coder->high << 8 | 0xff;
}

static void shift_word(struct coder *coder)
{
    for (size_t i = 0; i < sizeof coder->window; i++)
        shift(coder);
}

/* Writes `bit`, or reads one in its place. */
static inline bool code_bit(struct coder *coder, int odds, bool bit)
{
    uint32_t chance = (uint32_t)(CERTAIN / 2 + odds);
    uint32_t middle =
        coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * chance / CERTAIN);
    if (!coder->output)
        bit = coder->window <= middle;
    coder->low = bit ? coder->low : middle + 1;
    coder->high = bit ? middle : coder->high;
    while (coder->low >> 24 == coder->high >> 24)
        shift(coder);
    return bit;
}

static void learn(bias *odds, bool bit, int slowness)
{
    const int most = CERTAIN / 2 - LEAST_CHANCE;
    *odds = (bias)(*odds + ((bit ? most : -most) - *odds) / slowness);
}

static uint8_t spell_byte(struct coder *coder, struct model *model, uint8_t before, uint8_t byte)
{
    unsigned known = 1;
    for (unsigned mask = 0x80; mask; mask >>= 1) {
        bias *alone = &model->bit[known], *after = &model->bit_after[before][known];
        bool bit = code_bit(coder, (*alone + *after) / 2, byte & mask);
        learn(alone, bit, 16);
        learn(after, bit, 4);
        known = known << 1 | bit;
    }
    return (uint8_t)known;
}

/* When reading, `plain` is `decoded`, and is filled as it goes. */
static void code_bytes(struct coder *coder, struct model *model, struct span plain,
                       uint8_t *decoded)
{
    uint32_t recent = 0, guess = 0, run = 0;
    for (uint32_t i = 0; i < plain.size && !coder->input.error; i++) {
        uint32_t *place = &model->place[(recent << 8) * 0x9e3779b1U >> (32 - PLACE_BITS)];
        guess = run ? guess + 1 : *place;
        *place = i;

        bool is_right = false;
        if (guess) {
            bias *odds = &model->right[run < LONGEST_RUN ? run : LONGEST_RUN];
            is_right = code_bit(coder, *odds, plain.bytes[i] == plain.bytes[guess]);
            learn(odds, is_right, 16);
        }
        uint8_t byte = is_right ? plain.bytes[guess]
                                : spell_byte(coder, model, (uint8_t)recent, plain.bytes[i]);
        if (decoded)
            decoded[i] = byte;
        run = is_right ? run + 1 : 0;
        recent = recent << 8 | byte;
    }
}

void compress_write(struct writer *writer, struct span plain)
{
    struct model *model = SCRATCH_ARRAY(writer->scratch, struct model, 1);
    writer->failed |= !model || plain.size > UINT32_MAX;
    if (writer->failed)
        return;
    writer_varint(writer, plain.size);
    struct coder coder = {.output = writer, .high = UINT32_MAX};
    code_bytes(&coder, model, plain, NULL);
    shift_word(&coder);
}

bool compress_read(struct span compressed, struct span *plain, struct scratch *scratch)
{
    struct coder coder = {.input = cursor_over(compressed), .high = UINT32_MAX};
    size_t size = cursor_below(&coder.input, (uint64_t)compressed.size * MOST_GROWTH);
    if (coder.input.error)
        return false;
    uint8_t *decoded = SCRATCH_ARRAY(scratch, uint8_t, size);
    struct scratch_mark mark = scratch_mark(scratch);
    struct model *model = SCRATCH_ARRAY(scratch, struct model, 1);
    if (!decoded || !model)
        return false;
    *plain = (struct span){decoded, size};
    shift_word(&coder);
    code_bytes(&coder, model, *plain, decoded);
    scratch_rewind(scratch, mark);
    return !coder.input.error;
}
