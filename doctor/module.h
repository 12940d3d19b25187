/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What is instrumented in one executable or shared library. Stripping hides none of it. */
#ifndef ARCTALLY_DOCTOR_MODULE_H
#define ARCTALLY_DOCTOR_MODULE_H

#include "cli/words.h"
#include "doctor/image.h"
#include "format/table.h"

enum counting { BY_NOBODY, BY_LIBGCOV, BY_ARCTALLY };

/* One compilation. The table of an object from stock GCC has only a header and a path. */
struct instrumented {
    enum counting counting;
    struct table table;
    struct words sources; /* The files that define its functions, as full paths, if it tells. */
};

struct module {
    struct image *image;
    enum counting runtime;
    const char *directory; /* The spool that was compiled in, or null. */
    struct instrumented *objects;
    size_t object_count;
    size_t unreadable_count; /* Objects of ours whose tables are damaged, or of a later release. */
    bool is_of_system;       /* A library in one of the loader's own folders. */
    bool is_named;           /* On the command line. */
};

struct module *module_of_image(struct image *image);

size_t module_count(const struct module *module, enum counting counting);

const char *counting_name(enum counting counting);

/* A source's full and tidy path. `folder` may be null. */
char *source_path(const char *folder, const char *name);

#endif
