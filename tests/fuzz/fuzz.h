/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the fuzz targets share. Each NAME_fuzz.c feeds one parser, and then does with the result
 * what the commands would. */
#ifndef ARCTALLY_TESTS_FUZZ_FUZZ_H
#define ARCTALLY_TESTS_FUZZ_FUZZ_H

#include "profile/contents.h"

/* Defined by each target. The bytes are aligned, and may be written to. */
void fuzz(struct span input, struct scratch *scratch);

/* Whether there are few enough counters to go on. Legal files may declare gigabytes of zeros. */
bool fuzz_is_small(const struct table *table);

/* Prints, sums, scales and writes the objects, and checks what it wrote. */
void fuzz_use(struct contents *contents, struct scratch *scratch);

/* Reads a profile of any kind, and uses it. */
void fuzz_read(struct span input, struct scratch *scratch);

#endif
