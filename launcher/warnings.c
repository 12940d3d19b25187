/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/warnings.h"

#include "cli/diag.h"

#include <stdlib.h>
#include <string.h>

static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static int compare_stems(const char *left, const char *right)
{
    left = basename(left);
    right = basename(right);
    size_t left_length = stem_length(left), right_length = stem_length(right);
    if (left_length != right_length)
        return left_length < right_length ? -1 : 1;
    return memcmp(left, right, left_length);
}

static int compare_sources(const void *left, const void *right)
{
    const char *const *first = left, *const *second = right;
    int order = compare_stems(*first, *second);
    return order ? order : strcmp(*first, *second);
}

void warn_of_shared_profiles(struct arglist *sources)
{
    if (sources->count < 2)
        return;
    const char **names = sources->items;
    qsort(names, sources->count, sizeof *names, compare_sources);
    for (size_t i = 1; i < sources->count; i++)
        if (compare_stems(names[i - 1], names[i]) == 0)
            diag_warning("%s and %s have one base name, so GCC gives them one .gcda and the counts "
                         "of one are lost; compile each with -c and its own -o",
                         names[i - 1], names[i]);
}
