/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Seeded, made-up profiles for the tests of the formats and of sums. */
#ifndef ARCTALLY_TESTS_UNIT_SAMPLE_H
#define ARCTALLY_TESTS_UNIT_SAMPLE_H

#include "profile/profile.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Start with sample_start. All that it makes lasts until sample_end. */
struct sample {
    uint64_t state;
    struct scratch scratch;
};

struct sample sample_start(uint64_t seed);
void sample_end(struct sample *sample);

uint64_t sample_below(struct sample *sample, uint64_t bound);

/* An object of some GCC from 11 to 16, with no counts. */
struct object sample_build(struct sample *sample, const char *path);

/* One run of it. Some counts are near the limit, and a site has up to `most_values`. */
struct object sample_run(struct sample *sample, const struct object *build, unsigned most_values);

struct span sample_gcda(struct sample *sample, const struct object *object, bool big_endian);

/* Settles the profile, and encodes it. */
struct span sample_dpi(struct sample *sample, struct profile *profile);

/* A sealed .dyn that holds the object's table itself. */
struct span sample_dyn(struct sample *sample, const struct object *object, uint64_t id);

/* Reads as a command does, from a copy of exactly that size, and adds to the profile. */
bool sample_read(struct span file, struct profile *profile);

void assert_same_bytes(struct span expected, struct span actual);

#endif
