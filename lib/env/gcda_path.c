/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "env/gcda_path.h"

#include "base/number.h"

/* libgcov reads it with atoi, and takes a negative number for 0. */
static unsigned read_strip(const char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '+')
        text++;
    if (!is_digit(*text))
        return 0;
    int64_t strip = decimal_read(&text, UINT16_MAX);
    return strip < 0 ? UINT16_MAX : (unsigned)strip;
}

struct gcda_naming gcda_naming_read(const char *(*variable)(const char *name), uint64_t pid)
{
    const char *prefix = variable("GCOV_PREFIX"), *strip = variable("GCOV_PREFIX_STRIP");
    return (struct gcda_naming){
        .prefix = prefix ? prefix : "",
        .strip = read_strip(strip ? strip : ""),
        .variables = {.pid = pid, .variable = variable},
    };
}

const char *gcda_path(const struct gcda_naming *naming, const char *compiled,
                      struct scratch *scratch)
{
    const char *moved = path_relocate(scratch, compiled, naming->prefix, naming->strip);
    return path_expand(scratch, moved, &naming->variables);
}
