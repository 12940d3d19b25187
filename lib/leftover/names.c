/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/names.h"

#include "base/number.h"
#include "format/dyn.h"
#include "store/file.h"
#include "store/path.h"

#include <string.h>

#define PREFIX "arctally-"
#define OVERFLOW_SUFFIX ".runs"

/* Version 1 named the file that stood in for locked .gcda files with 16 digits. */
enum { KEY_DIGITS = 12, TOKEN_DIGITS = 12 };

bool leftover_name_files(struct leftover_names *names, const char *folder, uint64_t key,
                         struct scratch *scratch)
{
    const char *stem = PATH_JOIN(scratch, folder, PREFIX, path_hex(scratch, key, KEY_DIGITS));
    *names = (struct leftover_names){folder, PATH_JOIN(scratch, stem, DYN_SUFFIX),
                                     PATH_JOIN(scratch, stem, OVERFLOW_SUFFIX "/")};
    return names->first && names->overflow;
}

const char *leftover_overflow_name(const struct leftover_names *names, uint64_t token,
                                   struct scratch *scratch)
{
    return PATH_JOIN(scratch, names->overflow, path_hex(scratch, token, TOKEN_DIGITS), DYN_SUFFIX);
}

static bool is_digits_then(const char *text, unsigned digits, const char *suffix)
{
    for (; text && digits; text++, digits--)
        if (!is_digit(*text) && (*text < 'a' || *text > 'f'))
            return false;
    return text && strcmp(text, suffix) == 0;
}

bool leftover_is_first_name(const char *name)
{
    return is_digits_then(path_below(PREFIX, name), KEY_DIGITS, DYN_SUFFIX);
}

bool leftover_is_overflow_folder(const char *name)
{
    return is_digits_then(path_below(PREFIX, name), KEY_DIGITS, OVERFLOW_SUFFIX);
}

bool leftover_is_overflow_name(const char *name)
{
    return is_digits_then(name, TOKEN_DIGITS, DYN_SUFFIX);
}

const char *leftover_folder(const char *path, struct scratch *scratch)
{
    const char *folder = path_folder(scratch, path);
    if (!folder || !*folder)
        return folder;
    const char *bare = path_prefix(scratch, folder, strlen(folder) - 1);
    const char *above = path_folder(scratch, bare);
    return above && !leftover_is_overflow_folder(bare + strlen(above)) ? folder : above;
}

int leftover_remove(const char *path, struct scratch *scratch)
{
    int error = file_remove(path);
    const char *folder = path_folder(scratch, path), *home = leftover_folder(path, scratch);
    if (folder && home && strcmp(folder, home) != 0)
        file_remove_folder(folder);
    return error;
}
