/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "notes/code_checksum.h"

#include <string.h>

enum context { CODE, LITERAL, LINE_COMMENT, BLOCK_COMMENT };

/* One step of FNV-1a. */
static uint32_t mix(uint32_t sum, uint32_t value)
{
    return (sum ^ value) * UINT32_C(16777619);
}

uint32_t code_checksum(struct span text)
{
    uint32_t sum = UINT32_C(2166136261), line = 1;
    enum context context = CODE;
    uint8_t quote = 0;
    size_t start = text.size >= 3 && memcmp(text.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t i = start; i < text.size; i++) {
        uint8_t byte = text.bytes[i];
        /* Most bytes are blanks or letters, which never change the context. */
        if (byte == ' ')
            continue;
        if (byte > '/' && context != LITERAL) {
            sum = context == CODE ? mix(sum, line << 8 | byte) : sum;
            continue;
        }
        uint8_t next = i + 1 < text.size ? text.bytes[i + 1] : 0;
        if (byte <= ' ') {
            bool ends_line = byte == '\n' || (byte == '\r' && next != '\n');
            line += ends_line;
            if (ends_line && context != BLOCK_COMMENT)
                context = CODE;
        } else if (context == BLOCK_COMMENT && byte == '*' && next == '/') {
            context = CODE;
            i++;
        } else if (context == CODE && byte == '/' && (next == '/' || next == '*')) {
            context = next == '/' ? LINE_COMMENT : BLOCK_COMMENT;
            i++;
        } else if (context == CODE || context == LITERAL) {
            sum = mix(sum, line << 8 | byte);
            if (context == CODE && (byte == '"' || byte == '\''))
                context = LITERAL, quote = byte;
            else if (context == LITERAL && byte == quote)
                context = CODE;
            else if (context == LITERAL && byte == '\\' && next > ' ')
                sum = mix(sum, text.bytes[++i]);
        }
    }
    return sum ? sum : 1;
}
