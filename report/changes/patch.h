/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a unified diff, as git, `diff -u` and other version control systems write it.
 *
 * Text around the diffs is passed over, so a series of commits or a mail will do. A file then has
 * an entry for each commit that changes it, in order. */
#ifndef ARCTALLY_REPORT_CHANGES_PATCH_H
#define ARCTALLY_REPORT_CHANGES_PATCH_H

#include "base/cursor.h"

/* Neighbouring lines that were replaced, without their context. Either count may be 0; its `first`
 * is then the line that follows the place. */
struct patch_edit {
    uint32_t old_first, old_count, new_first, new_count;
    const char *first_added; /* The text of line `new_first`, if it is new; else null. */
    const char *lines;       /* All its lines, each with its sign, and parted by zeros. */
};

struct patch_file {
    /* As the diff has them, but unquoted. A new file has no old name, and a deleted one no new. */
    char *old_name, *new_name;
    bool is_git;              /* Its names start at the top of a checkout, with no "a/" or "b/". */
    bool is_copy;             /* The old file still exists. */
    bool is_binary;           /* It has changed, though it has no edits. */
    struct patch_edit *edits; /* In the order of their lines. */
    size_t edit_count;
};

/* Start with zeros. */
struct patch {
    struct patch_file *files;
    size_t file_count;
    char *text; /* What the edits point into. */
};

/* False, after a message that names `name`, if the text is damaged or is no unified diff. An empty
 * text is a patch that changes nothing. */
bool patch_parse(struct patch *patch, struct span text, const char *name);

void patch_free(struct patch *patch);

#endif
