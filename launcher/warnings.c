/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/warnings.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "profile/receipts.h"

#include <glob.h>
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

/* The runtime's choice. */
static const char *spool_setting(const char *compiled_in)
{
    const char *choices[] = {getenv("ARCTALLY_DIR"), getenv("PROF_DIR"), compiled_in};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (choices[i] && *choices[i])
            return choices[i];
    return NULL;
}

/* Backslashes mean the same to glob and to the shell. */
static const char *append_literal(const char *pattern, const char *text, size_t length)
{
    char *longer = xcalloc(strlen(pattern) + 2 * length + 1, 1), *to = stpcpy(longer, pattern);
    for (size_t i = 0; i < length; i++) {
        if (!is_plain_in_shell(text[i]))
            *to++ = '\\';
        *to++ = text[i];
    }
    return longer;
}

/* What only the training run knew becomes a star: its host, its pid, and variables unset here. */
static const char *spool_pattern(const char *setting)
{
    const char *pattern = setting[0] == '-' ? "./" : "";
    while (*setting) {
        const char *end = after_prefix(setting, "%q{") ? strchr(setting, '}') : NULL;
        if (end) {
            const char *value = getenv(xasprintf("%.*s", (int)(end - setting - 3), setting + 3));
            pattern =
                value ? append_literal(pattern, value, strlen(value)) : xasprintf("%s*", pattern);
            setting = end + 1;
        } else if (after_prefix(setting, "%h") || after_prefix(setting, "%p")) {
            pattern = xasprintf("%s*", pattern);
            setting += 2;
        } else {
            size_t length = 1 + strcspn(setting + 1, "%");
            pattern = append_literal(pattern, setting, length);
            setting += length;
        }
    }
    return pattern;
}

void warn_of_undelivered_counts(const char *compiled_in)
{
    const char *setting = spool_setting(compiled_in);
    const char *pattern = setting ? spool_pattern(setting) : NULL;
    glob_t spools;
    if (!pattern || glob(pattern, GLOB_NOSORT, NULL, &spools) != 0)
        return;
    for (size_t i = 0; i < spools.gl_pathc; i++) {
        if (spool_has_undelivered(spools.gl_pathv[i])) {
            diag_warning("%s holds counts that are not yet in the .gcda files; first run: "
                         "arctally-merge %s",
                         spools.gl_pathv[i], pattern);
            break;
        }
    }
    globfree(&spools);
}
