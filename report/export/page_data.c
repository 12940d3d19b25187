/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/page_data.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <zlib.h>

/* A page up to this size stays plain, so that any browser opens it and any tool can search it. */
enum { PLAIN_BYTES = 1 << 20 };

FILE *page_data_open(struct page_data *data)
{
    data->json = open_memstream(&data->bytes, &data->length);
    if (!data->json)
        out_of_memory();
    return data->json;
}

/* Browsers need no padding. */
static char *to_base64(const uint8_t *bytes, size_t size, size_t *length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    *length = (8 * size + 5) / 6;
    char *text = xcalloc(*length, 1);
    for (size_t i = 0; i < *length; i++) {
        size_t at = 6 * i / 8;
        unsigned pair = (unsigned)bytes[at] << 8 | (at + 1 < size ? bytes[at + 1] : 0U);
        text[i] = digits[pair >> (10 - 6 * i % 8) & 63];
    }
    return text;
}

static void pack(struct page_data *data)
{
    uLongf size = compressBound(data->length);
    uint8_t *packed = xcalloc(size, 1);
    if (compress(packed, &size, (const uint8_t *)data->bytes, data->length) != Z_OK)
        out_of_memory();
    free(data->bytes);
    data->bytes = to_base64(packed, size, &data->length);
    free(packed);
}

bool page_data_close(struct page_data *data, const char *name, size_t limit)
{
    if (fclose(data->json) != 0)
        out_of_memory();
    bool is_plain = data->size + data->length <= PLAIN_BYTES;
    if (!is_plain)
        pack(data);
    bool fits = data->size + data->length <= limit;
    if (fits) {
        int tag = fprintf(data->out, "<script type=\"application/%s\" id=\"data-%s\">",
                          is_plain ? "json" : "zlib", name);
        fwrite(data->bytes, 1, data->length, data->out);
        fputs("</script>\n", data->out);
        data->size += (size_t)(tag > 0 ? tag : 0) + data->length + sizeof "</script>";
    }
    free(data->bytes);
    return fits;
}

void page_data_put(struct page_data *data, const char *name, json_t *value)
{
    value_print_in_page(page_data_open(data), value);
    page_data_close(data, name, SIZE_MAX);
}
