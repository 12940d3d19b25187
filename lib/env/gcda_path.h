/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Where libgcov would write an object's .gcda: GCOV_PREFIX, GCOV_PREFIX_STRIP, %p and %q{NAME}. */
#ifndef ARCTALLY_ENV_GCDA_PATH_H
#define ARCTALLY_ENV_GCDA_PATH_H

#include "store/path.h"

struct gcda_naming {
    const char *prefix; /* The environment's own text, or empty. */
    unsigned strip;
    struct path_variables variables;
};

/* What the variables say at present. `variable` is as getenv. */
struct gcda_naming gcda_naming_read(const char *(*variable)(const char *name), uint64_t pid);

/* From the path that was compiled in. Null when memory has run out. */
const char *gcda_path(const struct gcda_naming *naming, const char *compiled,
                      struct scratch *scratch);

#endif
