/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Narrows a .dyn whose process called arctally_label to the labels that --label selects. */
#ifndef ARCTALLY_PROFILE_LABEL_SHARE_H
#define ARCTALLY_PROFILE_LABEL_SHARE_H

#include "profile/contents.h"
#include "profile/selection.h"

/* If only some of the file's labels are selected, the contents become their share, with an id of
 * its own. Its row has the first of them for its label, and a run for each, so that two shares with
 * a label in common are seen to overlap. Other contents stay as they are. False on damage. The
 * scratch is the contents' own. */
bool label_share_take(struct contents *contents, const struct selection *selection,
                      struct scratch *scratch, struct fault *fault);

/* Says, in a malloc'ed text, if these rows have both a file and a share of it. Else null. */
char *label_share_find_overlap(const struct row *rows, size_t count);

#endif
