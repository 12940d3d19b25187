/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Profiles and input statistics as bytes, for their way between ranks. Each reader adds what it
 * reads to what is there, and leaves errors in the cursor. Writers use a heap_scratch. */
#ifndef ARCTALLY_MPI_MESSAGE_H
#define ARCTALLY_MPI_MESSAGE_H

#include "profile/input_stats.h"
#include "profile/profile.h"

/* Settles the profile first. */
void message_write_profile(struct writer *writer, struct profile *profile);
void message_add_profile(struct cursor *cursor, struct profile *profile);

void message_write_stats(struct writer *writer, const struct input_stats *stats);

/* What several ranks could not reach, such as a missing operand, counts once. */
void message_add_stats(struct cursor *cursor, struct input_stats *stats);

#endif
