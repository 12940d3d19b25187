/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The input is a unified diff. */
#include "tests/fuzz/fuzz.h"

#include "report/changes/patch.h"

#include <stdlib.h>

void fuzz(struct span input, struct scratch *scratch)
{
    (void)scratch;
    struct patch patch = {0};
    bool is_read = patch_parse(&patch, input, "input");
    for (size_t i = 0; is_read && i < patch.file_count; i++)
        for (size_t n = 0; n < patch.files[i].edit_count; n++)
            if (!patch.files[i].edits[n].new_count != !patch.files[i].edits[n].first_added)
                abort();
    patch_free(&patch);
}
