/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numeric loops: JPEG encode, decode and resize with the stb headers. */
#include "driver.h"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

enum { SIDE = 1400, SMALL_SIDE = 900, CHANNELS = 3, BYTES = SIDE * SIDE * CHANNELS };

struct buffer {
    unsigned char *bytes;
    int size;
};

static void append(void *context, void *data, int size)
{
    struct buffer *buffer = context;
    memcpy(buffer->bytes + buffer->size, data, size);
    buffer->size += size;
}

static long work(void)
{
    unsigned char *pixels = malloc(BYTES);
    unsigned noise = 1;
    for (int i = 0; i < BYTES; i++) {
        int pixel = i / CHANNELS;
        noise = noise * 1103515245 + 12345;
        pixels[i] = (pixel % SIDE + pixel / SIDE * 2 + (noise >> 28)) & 255;
    }

    struct buffer jpeg = {malloc(BYTES), 0};
    int width, height, channels;
    stbi_write_jpg_to_func(append, &jpeg, SIDE, SIDE, CHANNELS, pixels, 90);
    unsigned char *decoded =
        stbi_load_from_memory(jpeg.bytes, jpeg.size, &width, &height, &channels, CHANNELS);
    stbir_resize_uint8(decoded, width, height, 0, pixels, SMALL_SIDE, SMALL_SIDE, 0, CHANNELS);

    long result = jpeg.size + pixels[999];
    free(decoded);
    free(jpeg.bytes);
    free(pixels);
    return result;
}
