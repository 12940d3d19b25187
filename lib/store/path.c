/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "store/path.h"

#include "base/system.h"
#include "base/writer.h"

#include <limits.h>
#include <string.h>

const char *path_concatenate(struct scratch *scratch, const char *const *parts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (!parts[i])
            return NULL;
        size += strlen(parts[i]);
    }
    char *text = scratch_take(scratch, size + 1, 1);
    for (size_t i = 0, used = 0; text && i < count; i++) {
        size_t length = strlen(parts[i]);
        memcpy(text + used, parts[i], length + 1);
        used += length;
    }
    return text;
}

const char *path_prefix(struct scratch *scratch, const char *text, size_t size)
{
    char *copy = text ? scratch_take(scratch, size + 1, 1) : NULL;
    return copy ? memcpy(copy, text, size) : NULL;
}

const char *path_decimal(struct scratch *scratch, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    return path_prefix(scratch, digits + start, sizeof digits - start);
}

const char *path_hex(struct scratch *scratch, uint64_t number, unsigned digits)
{
    char *text = scratch_take(scratch, digits + 1, 1);
    for (; text && digits > 0; number >>= 4)
        text[--digits] = "0123456789abcdef"[number & 15];
    return text;
}

const char *path_folder(struct scratch *scratch, const char *path)
{
    size_t size = path ? strlen(path) : 0;
    while (size > 0 && path[size - 1] != '/')
        size--;
    return path_prefix(scratch, path, size);
}

const char *path_below(const char *folder, const char *path)
{
    while (*folder && *folder == *path)
        folder++, path++;
    return *folder ? NULL : path;
}

const char *path_absolute(struct scratch *scratch, const char *path)
{
    if (!path || *path == '/')
        return path;
    char *here = scratch_take(scratch, PATH_MAX, 1);
    if (!here || SYSTEM(getcwd, here, PATH_MAX) < 0 || *here != '/')
        return path;
    while (path[0] == '.' && path[1] == '/')
        path += 2;
    return PATH_JOIN(scratch, here, here[1] ? "/" : "", path);
}

static const char *find(const char *text, char wanted)
{
    while (*text && *text != wanted)
        text++;
    return text;
}

const char *path_quote(struct scratch *scratch, const char *path)
{
    bool is_plain = true;
    struct writer writer = {.scratch = scratch};
    writer_bytes(&writer, "'", 1);
    for (const char *next = path; *next; next++) {
        bool is_letter = (*next | ' ') >= 'a' && (*next | ' ') <= 'z';
        is_plain &= is_letter || *find("0123456789/._-+", *next);
        writer_bytes(&writer, *next == '\'' ? "'\\''" : next, *next == '\'' ? 4 : 1);
    }
    writer_string(&writer, "'");
    return is_plain || writer.failed ? path : (const char *)writer.bytes;
}

/* What the percent sign at `*next` stands for. Moves `*next` past what it has used. */
static const char *substitute(struct scratch *scratch, const char **next,
                              const struct path_variables *variables)
{
    const char *start = *next;
    if (start[1] == 'p' || (start[1] == 'h' && variables->host)) {
        *next += 2;
        return start[1] == 'p' ? path_decimal(scratch, variables->pid) : variables->host;
    }
    const char *end = start[1] == 'q' && start[2] == '{' ? find(start, '}') : "";
    if (!*end) {
        *next += 1;
        return "%";
    }
    *next = end + 1;
    const char *name = path_prefix(scratch, start + 3, (size_t)(end - start - 3));
    if (!name)
        return NULL;
    const char *value = variables->variable(name);
    return value ? value : "";
}

const char *path_expand(struct scratch *scratch, const char *pattern,
                        const struct path_variables *variables)
{
    if (!pattern || !*find(pattern, '%'))
        return pattern;
    struct writer writer = {.scratch = scratch};
    for (const char *sign; *(sign = find(pattern, '%')); pattern = sign) {
        writer_bytes(&writer, pattern, (size_t)(sign - pattern));
        const char *value = substitute(scratch, &sign, variables);
        if (!value)
            return NULL;
        writer_bytes(&writer, value, strlen(value));
    }
    writer_string(&writer, pattern);
    return writer.failed ? NULL : (const char *)writer.bytes;
}

const char *path_relocate(struct scratch *scratch, const char *path, const char *prefix,
                          unsigned strip)
{
    if (!path || !prefix)
        return NULL;
    size_t size = strlen(prefix);
    if (size > 0 && prefix[size - 1] == '/')
        size--;
    if (!size && !strip)
        return path;

    for (const char *slash; strip > 0 && *path && *(slash = find(path + 1, '/')); strip--)
        path = slash;
    return PATH_JOIN(scratch, size ? path_prefix(scratch, prefix, size) : ".",
                     *path == '/' ? "" : "/", path);
}
