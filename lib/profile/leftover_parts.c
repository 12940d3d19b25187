/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/leftover_parts.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "leftover/leftover.h"
#include "leftover/names.h"
#include "profile/leftover_search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void add_part(struct leftover_parts *parts, const struct leftover *leftover, size_t target,
                     const struct walk_entry *found)
{
    struct scratch *scratch = &parts->scratch;
    const char *folder =
        found->in_folder ? found->operand->path : leftover_folder(found->path, scratch);
    folder = *folder ? folder : ".";
    char *name = gcda_name_below(leftover->paths[target], folder);
    if (!name && found->in_folder)
        return;
    char *path = name ? name_join(folder, name) : xstrdup(leftover->paths[target]);
    struct leftover_part *part = &parts->items[parts->count++];
    part->entry = (struct walk_entry){.path = scratch_text(scratch, path),
                                      .name = scratch_text(scratch, name ? name : path),
                                      .operand = found->operand,
                                      .in_folder = true};
    free(path);
    free(name);

    const struct leftover_remainder *remainder = &leftover->remainders[target];
    struct writer writer = {.scratch = scratch, .big_endian = GCDA_NATIVE_BIG_ENDIAN};
    gcda_write(&writer, leftover->run.objects[target].table, &remainder->counts, remainder->summary,
               (struct span){0});
    part->bytes = writer_span(&writer);
}

bool leftover_parts_read(const struct walk_entry *entry, struct leftover_parts *parts,
                         struct fault *fault)
{
    *parts = (struct leftover_parts){.scratch = heap_scratch()};
    struct leftover leftover = {
        .path = entry->path, .scratch = &parts->scratch, .may_lack_locks = true};
    int error = leftover_open(&leftover, LEFTOVER_TO_READ);
    size_t count = error ? 0 : leftover.targets.count;
    parts->items = SCRATCH_ARRAY(&parts->scratch, struct leftover_part, count);
    for (size_t i = 0; i < count; i++)
        if (leftover.remainders[i].is_pending)
            add_part(parts, &leftover, i, entry);
    leftover_close(&leftover);

    if (error == EBADMSG)
        return fault_of_cursor(fault, &leftover.damage);
    if (error == ENOPKG)
        return fault_set(fault, FAULT_UNUSABLE, LEFTOVER_NEEDS_PROGRAM, leftover.targets.module);
    if (error == ENOLCK)
        diag_warning("%s: left out, since locks do not work here and its process may be running "
                     "on %s; run this command there",
                     entry->path,
                     leftover.dyn.identity.host ? leftover.dyn.identity.host : "its host");
    if (!error || error == EBUSY || error == ENOLCK || error == ENOEXEC ||
        (error == ENOENT && entry->in_folder))
        return true;
    return fault_set(fault, FAULT_UNUSABLE, "cannot read it: %s", strerror(error));
}
