/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much of each function of a committed profile a build used.
 *
 * Every object that was compiled with -fprofile-use=FILE.dpi holds a record of that
 * (portable/fit_record.h), and so does whatever it was linked into. This gathers the records. */
#ifndef ARCTALLY_REPORT_STALE_FITS_H
#define ARCTALLY_REPORT_STALE_FITS_H

#include "cli/operands.h"
#include "portable/file.h"
#include "profile/index.h"

struct fitted_part {
    struct portable_part part;
    uint8_t *shares; /* For each function, the best of any unit, as in a fit_use. */
};

struct fits {
    struct scratch memory;
    struct portable_file profile;
    struct fitted_part *parts;

    /* A unit counts once, though its record is in an object, an archive and a program. */
    struct index seen;
    size_t units;
    size_t exact, matched, estimated; /* The units' functions. */

    size_t foreign_units; /* Those built with another profile. */
    char *foreign_file;   /* The first file that holds one. */
};

/* `build` names folders, objects, archives or programs. False after a message, also if none was
 * built with that profile. Call fits_free in any case. */
bool fits_read(struct fits *fits, const char *profile_path, const struct operands *build);

void fits_free(struct fits *fits);

#endif
