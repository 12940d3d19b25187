/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a compaction writes, in a spool. */
#ifndef ARCTALLY_MERGING_COMPACTED_FOLDER_H
#define ARCTALLY_MERGING_COMPACTED_FOLDER_H

/* No process looks for files in this folder, so all there are the compaction's. */
#define COMPACTED_FOLDER "compacted"

/* In that folder. A compaction holds its lock, and renews its time before it changes anything. */
#define COMPACTION_LOCK_NAME "lock"

#endif
