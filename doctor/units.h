/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The sources that went into a module, instrumented or not.
 *
 * Debug information names them all. Without it the symbol table names those in C++ and Fortran; its
 * C sources cannot be told from those of the start-up files and the runtime. Sources of the
 * toolchain's own libraries are left out, and so are those that are known to define no function. */
#ifndef ARCTALLY_DOCTOR_UNITS_H
#define ARCTALLY_DOCTOR_UNITS_H

#include "doctor/image.h"

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_FORTRAN, LANGUAGE_OTHER, LANGUAGES };

struct unit {
    const char *path; /* From the symbol table, only a base name. */
    enum language language;
    const char *producer; /* The compiler and its options. Null from the symbol table. */
};

struct units {
    struct unit *items;
    size_t count;
    bool has_debug_information;
};

struct units units_read(const struct image *image);

/* The last option of the unit's compilation that starts with `prefix`: what follows that, up to the
 * end of the producer. Null if there is none. */
const char *unit_option(const struct unit *unit, const char *prefix);

enum language language_of_name(const char *path);

#endif
