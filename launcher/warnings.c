/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/warnings.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "delivery/undelivered.h"
#include "launcher/quoting.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static int compare_units(const void *left, const void *right)
{
    const struct unit *first = left, *second = right;
    int order = strcmp(first->stem, second->stem);
    return order ? order : strcmp(first->source, second->source);
}

void warn_of_shared_profiles(struct unit *units, size_t count)
{
    if (count < 2)
        return;
    qsort(units, count, sizeof *units, compare_units);
    for (size_t i = 1; i < count; i++)
        if (strcmp(units[i - 1].stem, units[i].stem) == 0)
            diag_warning("%s and %s have one base name, so GCC gives them one .gcda and the counts "
                         "of one are lost; compile each with -c and its own -o",
                         units[i - 1].source, units[i].source);
}

/* Returns the spool's name as the runtime would choose it, or NULL. */
static const char *spool_setting(const char *compiled_in)
{
    const char *choices[] = {getenv("ARCTALLY_DIR"), getenv("PROF_DIR"), compiled_in};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (choices[i] && *choices[i])
            return choices[i];
    return NULL;
}

/* Escapes `text` with backslashes, so that the pattern serves both glob and a shell. */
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
