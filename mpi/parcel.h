/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Profiles and censuses as bytes, for their way between ranks. Each reader adds what it reads to
 * what is there, and leaves errors in the cursor. Writers use a heap_scratch. */
#ifndef ARCTALLY_MPI_PARCEL_H
#define ARCTALLY_MPI_PARCEL_H

#include "profile/census.h"
#include "profile/profile.h"

/* Settles the profile first. */
void parcel_write_profile(struct writer *writer, struct profile *profile);
void parcel_add_profile(struct cursor *cursor, struct profile *profile);

void parcel_write_census(struct writer *writer, const struct census *census);

/* What several ranks could not reach, such as a missing operand, counts once. */
void parcel_add_census(struct cursor *cursor, struct census *census);

#endif
