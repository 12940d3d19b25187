/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a profile into memory, and tells what kind it is by its first bytes, never by its name. */
#ifndef ARCTALLY_CLI_INPUT_H
#define ARCTALLY_CLI_INPUT_H

#include "base/scratch.h"
#include "cli/fault.h"

#include <sys/stat.h>

#define DPI_MAGIC "\211arcDPI\n"
#define DPI_SUFFIX ".dpi"

enum input_kind { INPUT_FOREIGN, INPUT_GCDA, INPUT_GCNO, INPUT_DYN, INPUT_DPI };

struct input {
    const char *path;
    struct span contents; /* Aligned to 16 bytes. */
    enum input_kind kind;
    int64_t modified; /* In milliseconds since 1970. */
    bool is_missing;  /* Says more about a fault. */
};

enum input_kind input_kind_of(struct span contents);

/* When a file was last modified, as struct input has it. */
int64_t input_time_of(const struct stat *status);

/* "gcda", "dyn" and so on. */
const char *input_kind_name(enum input_kind kind);

/* Reads a whole file into the scratch. One that is no profile is a fault. */
bool input_read(struct input *input, const char *path, struct scratch *scratch,
                struct fault *fault);

#endif
