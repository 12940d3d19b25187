/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Asks a program's loader for its shared libraries, as ldd does, and says what would keep it from
 * starting. The loader maps the files, and runs none of their code. */
#ifndef ARCTALLY_DOCTOR_LIBRARIES_H
#define ARCTALLY_DOCTOR_LIBRARIES_H

#include "doctor/module.h"

/* The modules of one process. Start with zeros. */
struct program {
    struct module **modules; /* The executable comes first. */
    size_t count;
    bool is_privileged;   /* Set-uid or set-gid, so that it ignores its environment. */
    struct words ignored; /* The patterns of --ignore. */
};

/* Adds an image, unless it is there already, and all that it needs. Returns its module. */
struct module *program_add(struct program *program, struct image *image);

/* Whether a pattern matches a tail of this path, or of a folder above it. */
bool program_ignores(const struct program *program, const char *path);

bool program_uses_mpi(const struct program *program);

#endif
