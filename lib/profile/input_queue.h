/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hands out the inputs of a sum, in rounds, to any number of threads.
 *
 * A process renames its .dyn when it starts and ends, so one search of a spool in use may meet a
 * file twice, or miss it. The folders are therefore searched again until nothing new turns up. Then
 * come the .dpi files, and last the .gcda files, so that each can be compared with those before.
 *
 *     while (input_queue_next_round(queue))
 *         on each thread: while (input_queue_next(queue, &entry)) ...
 */
#ifndef ARCTALLY_PROFILE_INPUT_QUEUE_H
#define ARCTALLY_PROFILE_INPUT_QUEUE_H

#include "cli/walk.h"
#include "profile/seen_runs.h"

/* The arguments are as for walk_open. `seen` tells which files went in under another name. */
struct input_queue *input_queue_open(const struct operands *operands, const char *const *suffixes,
                                     const char *leave_out, struct seen_runs *seen);

/* Call it when no thread is using the queue. */
bool input_queue_next_round(struct input_queue *queue);

/* The caller frees entry->path. */
bool input_queue_next(struct input_queue *queue, struct walk_entry *entry);

/* The file was gone when it was opened. */
void input_queue_note_vanished(struct input_queue *queue);

/* The file was judged without being claimed in `seen`, and must not come again. */
void input_queue_note_refused(struct input_queue *queue, const struct walk_entry *entry,
                              uint64_t id);

void input_queue_close(struct input_queue *queue, bool warn_of_links);

#endif
