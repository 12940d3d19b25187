/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file before and after a patch, made from the one of the two that is on the disk. */
#ifndef ARCTALLY_REPORT_CHANGES_VERSIONS_H
#define ARCTALLY_REPORT_CHANGES_VERSIONS_H

#include "report/changes/patch.h"

/* The texts are malloc'ed, and their lines end in "\n" alone. */
struct versions {
    char *old, *new;
    struct patch_edit *edits;
    size_t edit_count;
};

/* `checksum` is the code_checksum of the version that was compiled, or 0 if that is not known. That
 * version becomes `old`: if it is the patch's result, the sides are swapped. False if the patch
 * does not fit the text, applied or not, or if neither version has that checksum. */
bool versions_find(struct versions *versions, const struct patch_file *file, struct span text,
                   uint32_t checksum);

void versions_free(struct versions *versions);

#endif
