/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/names.h"

#include "cli/memory.h"

#include <fnmatch.h>
#include <string.h>

bool name_ends_with(const char *name, const char *suffix)
{
    size_t length = strlen(name), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(name + length - suffix_length, suffix) == 0;
}

const char *name_after(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool name_has_tail(const char *path, const char *tail)
{
    if (!name_ends_with(path, tail))
        return false;
    size_t start = strlen(path) - strlen(tail);
    return start == 0 || path[start - 1] == '/';
}

bool name_matches_tail(const char *pattern, const char *path, int flags)
{
    for (const char *tail = path; fnmatch(pattern, tail, flags) != 0; tail++) {
        tail = strchr(tail, '/');
        if (!tail)
            return false;
    }
    return true;
}

const char *name_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *name_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return xstrdup(".");
    return xasprintf("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

char *name_join(const char *folder, const char *name)
{
    size_t length = strlen(folder), size = strlen(name) + 1;
    char *path = xreallocarray(NULL, length + 1 + size, 1);
    char *end = stpcpy(path, folder);
    if (length && end[-1] != '/')
        *end++ = '/';
    memcpy(end, name, size);
    return path;
}

const char *name_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    if (!length || strncmp(path, folder, length) != 0)
        return NULL;
    if (path[length] && path[length] != '/' && folder[length - 1] != '/')
        return NULL;
    return path + length + strspn(path + length, "/");
}

char *name_mangle(const char *path)
{
    char *name = xstrdup(path), *end = name;
    for (const char *next = path; *next;) {
        size_t length = strcspn(next, "/");
        if (length == 2 && next[0] == '.' && next[1] == '.')
            *end++ = '^';
        else
            end = mempcpy(end, next, length);
        next += length;
        if (*next == '/')
            *end++ = '#', next++;
    }
    *end = '\0';
    return name;
}

char *name_unmangle(const char *path)
{
    const char *name = name_base(path);
    if (!strchr(name, '#'))
        return xstrdup(path);
    char *unpacked = xcalloc(2 * strlen(name) + 1, 1), *end = unpacked;
    for (const char *next = name; *next; next++) {
        if (*next == '^' && (next == name || next[-1] == '#') && next[1] == '#')
            end = stpcpy(end, "..");
        else
            *end++ = *next == '#' ? '/' : *next;
    }
    return unpacked;
}

static bool rewrite(char *path, bool cancel_parents)
{
    char *start = path + (*path == '/'), *end = start;
    bool inside = true;
    for (const char *next = start; *(next += strspn(next, "/"));) {
        size_t length = strcspn(next, "/");
        if (cancel_parents && length == 2 && next[0] == '.' && next[1] == '.') {
            inside &= end > start || start > path;
            while (end > start && *--end != '/')
                continue;
        } else if (length != 1 || next[0] != '.') {
            if (end > start)
                *end++ = '/';
            memmove(end, next, length);
            end += length;
        }
        next += length;
    }
    *end = '\0';
    return inside;
}

void name_tidy(char *path)
{
    rewrite(path, false);
}

bool name_resolve(char *path)
{
    return rewrite(path, true);
}
