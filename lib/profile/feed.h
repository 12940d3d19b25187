/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hands out the inputs of a sum, in rounds, to any number of threads.
 *
 * A process renames its .dyn when it starts and ends, so one search of a spool in use may meet a
 * file twice, or miss it. The folders are therefore searched again until nothing new turns up. The
 * last round has the .dpi files, whose runs can then be compared with those of the .dyn files.
 *
 *     while (feed_next_round(feed))
 *         on each thread: while (feed_next(feed, &entry)) ...
 */
#ifndef ARCTALLY_PROFILE_FEED_H
#define ARCTALLY_PROFILE_FEED_H

#include "cli/walk.h"
#include "profile/roster.h"

/* The arguments are as for walk_open. The roster tells which files went in under another name. */
struct feed *feed_open(const struct operands *operands, const char *const *suffixes,
                       const char *leave_out, struct roster *roster);

/* Call it when no thread is using the feed. */
bool feed_next_round(struct feed *feed);

/* The caller frees entry->path. */
bool feed_next(struct feed *feed, struct walk_entry *entry);

/* The file was gone when it was opened. */
void feed_note_vanished(struct feed *feed);

/* The file was judged without a claim in the roster, and must not come again. */
void feed_note_refused(struct feed *feed, const struct walk_entry *entry, uint64_t id);

void feed_close(struct feed *feed, bool warn_of_links);

#endif
