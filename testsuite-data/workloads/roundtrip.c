/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tight branchy loops. Link with zlib's sources; INPUT names a text file of a few megabytes. */
#include "driver.h"

#include <zlib.h>

enum { MAX_TEXT = 8 << 20, INFLATE_ROUNDS = 6 };

static long work(void)
{
    FILE *file = fopen(INPUT, "rb");
    if (!file)
        abort();
    unsigned char *text = malloc(MAX_TEXT);
    uLongf size = fread(text, 1, MAX_TEXT, file);
    fclose(file);

    uLongf packed_size = compressBound(size);
    unsigned char *packed = malloc(packed_size);
    compress2(packed, &packed_size, text, size, 6);
    for (int i = 0; i < INFLATE_ROUNDS; i++)
        uncompress(text, &size, packed, packed_size);
    free(packed);
    free(text);
    return (long)(packed_size + size);
}
