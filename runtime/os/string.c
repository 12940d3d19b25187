/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The functions of <string.h> that the runtime, or the compiler for it, calls. These copies are
 * local to the runtime, so it enters neither a sanitizer, a mock, nor the program's own versions,
 * which may be instrumented. They use general registers only. */
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);
int strcmp(const char *left, const char *right);
size_t strlen(const char *text);
void *memchr(const void *bytes, int byte, size_t size);

typedef uint64_t __attribute__((may_alias, aligned(1))) word;

enum { WORD = sizeof(word), BLOCK = 4 * WORD };

static inline void copy_block(uint8_t *to, const uint8_t *from)
{
    const word *source = (const word *)from;
    word *target = (word *)to;
    uint64_t a = source[0], b = source[1], c = source[2], d = source[3];
    target[0] = a, target[1] = b, target[2] = c, target[3] = d;
}

static inline void copy_forwards(uint8_t *to, const uint8_t *from, size_t size)
{
    for (; size >= BLOCK; size -= BLOCK, to += BLOCK, from += BLOCK)
        copy_block(to, from);
    for (; size >= WORD; size -= WORD, to += WORD, from += WORD)
        *(word *)to = *(const word *)from;
    while (size--)
        *to++ = *from++;
}

static void copy_backwards(uint8_t *to, const uint8_t *from, size_t size)
{
    for (; size >= BLOCK; size -= BLOCK)
        copy_block(to + size - BLOCK, from + size - BLOCK);
    while (size--)
        to[size] = from[size];
}

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    copy_forwards(to, from, size);
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to - (uintptr_t)from >= size)
        copy_forwards(to, from, size);
    else
        copy_backwards(to, from, size);
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    uint64_t pattern = (uint8_t)byte * UINT64_C(0x0101010101010101);
    word *words = to;
    for (; size >= BLOCK; size -= BLOCK, words += BLOCK / WORD)
        words[0] = words[1] = words[2] = words[3] = pattern;
    for (; size >= WORD; size -= WORD)
        *words++ = pattern;
    for (uint8_t *rest = (uint8_t *)words; size--;)
        *rest++ = (uint8_t)byte;
    return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
    for (const uint8_t *a = left, *b = right; size--; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

int strcmp(const char *left, const char *right)
{
    while (*left && *left == *right)
        left++, right++;
    return (uint8_t)*left - (uint8_t)*right;
}

size_t strlen(const char *text)
{
    size_t size = 0;
    while (text[size])
        size++;
    return size;
}

void *memchr(const void *bytes, int byte, size_t size)
{
    for (const uint8_t *next = bytes; size--; next++)
        if (*next == (uint8_t)byte)
            return (void *)next;
    return NULL;
}
