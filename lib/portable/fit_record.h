/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The record of how well a profile fitted one unit. The plugin leaves it in the object, as an ELF
 * note that takes no memory at run time and that stripping keeps. The linker joins the records of a
 * program's objects. `arctally-report stale` and the doctor read them. A record names no function
 * and no file. docs/portable-format.md has the grammar. */
#ifndef ARCTALLY_PORTABLE_FIT_RECORD_H
#define ARCTALLY_PORTABLE_FIT_RECORD_H

#include "base/writer.h"

#define FIT_SECTION ".note.arctally.fit"

enum { FIT_NOTE_TYPE = 0x746966 }; /* "fit" */

/* A share is in percent of a function's counts. One more than all of them means unchanged. */
enum { FIT_WHOLE = 100, FIT_EXACT = 101 };

/* A function of the profile that ran, and gave its counts to one of the unit's. */
struct fit_use {
    uint32_t part, function; /* Its place in the portable file. */
    uint32_t share;
};

struct fit_record {
    uint64_t profile_id;
    uint64_t unit_hash; /* Of the names of its functions. */
    /* How many of the unit's functions were unchanged, were matched, and got GCC's estimates. */
    uint32_t exact, matched, estimated;
    uint32_t use_count;
    struct fit_use *uses; /* Sorted by place. */
    uint64_t checksum;    /* Of all the rest. Only reading sets it. */
};

/* Finds the next whole record in a section, an object, an archive or a program, and drops the bytes
 * up to its end. False if there is none. */
bool fit_record_find(struct span *bytes, struct fit_record *record, struct scratch *scratch);

void fit_record_write(struct writer *writer, const struct fit_record *record);

#endif
