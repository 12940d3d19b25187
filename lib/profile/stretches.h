/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Replays the log of labels in a .dyn (format/label_log.h), one stretch at a time.
 *
 * A stretch is what a process counted between two cuts. Only the words that changed are derived, so
 * the time follows what the labels touched.
 *
 * Another thread may have been inside a function at a cut. The stretch then gets the part of that
 * function's counts which balances, and the rest goes on to the next. So no count is ever negative,
 * and none is lost or invented. */
#ifndef ARCTALLY_PROFILE_STRETCHES_H
#define ARCTALLY_PROFILE_STRETCHES_H

#include "format/dyn.h"
#include "profile/stretch_visitor.h"

/* Stretches that a reset has dropped are left out. Errors go to the cursor, which covers the log.
 * The scratch is a heap_scratch. */
bool stretches_replay(struct cursor *log, const struct dyn *dyn, const struct manifest *manifest,
                      const struct stretch_visitor *visitor, struct scratch *scratch);

#endif
