/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/undelivered.h"

#include "cli/names.h"
#include "delivery/delivery.h"

#include <stdlib.h>
#include <unistd.h>

/* Every run counts in all the objects of its program, so the first few of each input will do. */
enum { SAMPLED_OBJECTS = 4 };

/* A spool from another machine is merged with --remap, to places that cannot be guessed. */
static bool folder_exists(const char *path)
{
    char *folder = name_folder(path);
    bool exists = access(folder, F_OK) == 0;
    free(folder);
    return exists;
}

bool spool_has_undelivered(const char *spool)
{
    struct operands operands = {0};
    operands_add_path(&operands, spool, 1);
    struct policy policy = {.threads = 1, .skip_corrupt = true};
    struct delivery delivery = {&policy, &operands, .is_preview = true,
                                .object_limit = SAMPLED_OBJECTS};
    bool found = false;
    delivery_plan(&delivery);
    for (size_t i = 0; !found && i < delivery.staging.target_count; i++)
        found = delivery.outcomes[i].gains_runs && folder_exists(delivery.staging.targets[i].path);
    delivery_free(&delivery);
    operands_free(&operands);
    return found;
}
