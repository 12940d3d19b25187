/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/source_tails.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

struct source {
    const char *path;
    size_t length;
    const char **result;
};

static size_t common_end(const struct source *a, const struct source *b)
{
    size_t n = 0;
    while (n < a->length && n < b->length &&
           a->path[a->length - 1 - n] == b->path[b->length - 1 - n])
        n++;
    return n;
}

/* Compares from the end, so that paths with one base name are neighbours. */
static int compare_backwards(const void *left, const void *right)
{
    const struct source *a = left, *b = right;
    size_t n = common_end(a, b);
    if (n == a->length || n == b->length)
        return (n < a->length) - (n < b->length);
    return (unsigned char)a->path[a->length - 1 - n] - (unsigned char)b->path[b->length - 1 - n];
}

/* The length of the folder that holds them all, with its last slash. */
static size_t common_folder(const struct source *sources, size_t count)
{
    size_t length = sources->length;
    for (size_t i = 1; i < count; i++) {
        size_t n = 0;
        while (n < length && sources[i].path[n] == sources->path[n])
            n++;
        length = n;
    }
    while (length && sources->path[length - 1] != '/')
        length--;
    return length;
}

static void shorten_namesakes(const struct source *sources, size_t count)
{
    size_t folder = common_folder(sources, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const struct source *source = &sources[first];
        while (end < count && strcmp(sources[end].path, source->path) == 0)
            end++;
        size_t before = first ? common_end(source, source - 1) : 0;
        size_t after = end < count ? common_end(source, &sources[end]) : 0;
        size_t shared = before > after ? before : after;

        /* The tail starts with the first component, from the end, that no neighbour has. */
        size_t start = shared < source->length ? source->length - shared : 0;
        while (start > folder &&
               (source->path[start - 1] != '/' || start == source->length - shared))
            start--;
        for (size_t i = first; i < end; i++)
            *sources[i].result = sources[i].path + (start > folder ? start : folder);
    }
}

void source_tails(const char **paths, size_t count)
{
    struct source *sources = xcalloc(count, sizeof *sources);
    for (size_t i = 0; i < count; i++)
        sources[i] = (struct source){paths[i], strlen(paths[i]), &paths[i]};
    qsort(sources, count, sizeof *sources, compare_backwards);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const char *base = basename(sources[first].path);
        while (end < count && strcmp(basename(sources[end].path), base) == 0)
            end++;
        shorten_namesakes(&sources[first], end - first);
    }
    free(sources);
}
