/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Builds file names in a scratch. Async-signal-safe.
 *
 * A result is null when memory has run out. A null argument gives a null result, so a caller can
 * check once, after several steps. */
#ifndef ARCTALLY_STORE_PATH_H
#define ARCTALLY_STORE_PATH_H

#include "base/scratch.h"

#include <stdint.h>

const char *path_concatenate(struct scratch *scratch, const char *const *parts, size_t count);

/* The texts, one after another. */
#define PATH_JOIN(scratch, ...)                                   \
    path_concatenate(scratch, (const char *const[]){__VA_ARGS__}, \
                     sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

/* The first `size` bytes of `text`. */
const char *path_prefix(struct scratch *scratch, const char *text, size_t size);

const char *path_decimal(struct scratch *scratch, uint64_t number);

/* The lowest `digits` digits, at most 16. */
const char *path_hex(struct scratch *scratch, uint64_t number, unsigned digits);

/* What comes before the last name, with its slash: empty for a bare name. */
const char *path_folder(struct scratch *scratch, const char *path);

/* The rest of `path`, or null if it does not begin with `folder`. Neither may be null. */
const char *path_below(const char *folder, const char *path);

/* `path` as it is if the working directory cannot be named. */
const char *path_absolute(struct scratch *scratch, const char *path);

/* As one word for the shell, in a command that a message suggests. Never null. */
const char *path_quote(struct scratch *scratch, const char *path);

struct path_variables {
    uint64_t pid;                              /* %p */
    const char *host;                          /* %h, which stays as it is if this is null */
    const char *(*variable)(const char *name); /* %q{NAME}; null stands for nothing */
};

/* Any other percent sign is kept. */
const char *path_expand(struct scratch *scratch, const char *pattern,
                        const struct path_variables *variables);

/* As GCOV_PREFIX and GCOV_PREFIX_STRIP move a .gcda. `prefix` is empty when there is none. */
const char *path_relocate(struct scratch *scratch, const char *path, const char *prefix,
                          unsigned strip);

#endif
