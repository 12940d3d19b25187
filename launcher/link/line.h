/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The linker's command line, as GCC's driver has made it: what it links, and how the runtime fits
 * in. By now every way to write an option has been reduced to the linker's own. */
#ifndef LAUNCHER_LINK_LINE_H
#define LAUNCHER_LINK_LINE_H

#include "launcher/arglist.h"

enum output_kind {
    OUTPUT_PROGRAM,
    OUTPUT_STATIC_PROGRAM,
    OUTPUT_SANITIZED_PROGRAM, /* It has a static sanitizer, which hooks the functions that we do. */
    OUTPUT_LIBRARY,
    OUTPUT_OBJECT, /* A partial link. It gets no runtime, since the final link adds that. */
};

struct link_line {
    enum output_kind kind;
    struct arglist words; /* All of them, but for those that name libgcov. */
    struct arglist files; /* The words that may be paths of input files. */
    const char *libgcov;  /* Its path, if the command names it and this compiler has it. */

    /* Places in `words`. */
    size_t system_libraries; /* The start of the last run of libgcc and libc, or the end. */
    size_t first_libgcc;     /* SIZE_MAX if there is none. */
    bool libgcov_follows_libc;
};

/* `words` has no response files left in it. */
struct link_line link_line_read(const struct arglist *words);

/* Returns the command line with the runtime in `folder` taking libgcov's place. */
struct arglist link_line_with_runtime(const struct link_line *line, const char *folder);

#endif
