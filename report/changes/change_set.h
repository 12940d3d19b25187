/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The change that --since or --patch stands for, with its files found on this machine. */
#ifndef ARCTALLY_REPORT_CHANGES_CHANGE_SET_H
#define ARCTALLY_REPORT_CHANGES_CHANGE_SET_H

#include "report/changes/patch.h"

/* Start with zeros. At most one is set. */
struct change_options {
    const char *since; /* A git revision. */
    const char *patch; /* A file, or "-" for standard input. */
};

struct change_set {
    /* Its names have been replaced by paths, as in coverage/paths.h. */
    struct patch patch;
    /* So many of its last files are unknown to git, though not ignored. Each is one edit, which
     * adds more lines than any file has. */
    size_t untracked;
};

/* --since compares the working tree with the commit at which it left the revision's history, as a
 * pull request does. `root` is a folder of the checkout, which must be the current one unless the
 * user named it. False after a message. Free the result with patch_free in either case. */
bool change_set_read(struct change_set *changes, const struct change_options *options,
                     const char *root, bool is_root_given);

#endif
