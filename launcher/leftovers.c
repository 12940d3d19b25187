/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/leftovers.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/leftovers.h"

#include <stdlib.h>

/* The folder that GCC is told to look in, or null. */
static const char *profile_folder(const struct plan *plan)
{
    const char *folder = plan->profile_path;
    for (size_t i = 0; !plan->profile_path && i < plan->options.count; i++) {
        const char *value = after_prefix(plan->options.items[i], "-fprofile-dir=");
        folder = value ? value : folder;
    }
    return folder;
}

/* Below a profile folder, GCC keeps an absolute path as it is, and packs any other into one name.
 */
static char *folder_of_gcda(const char *profile_folder, const char *stem)
{
    if (profile_folder && name_ends_with(profile_folder, ".gcda"))
        return name_folder(profile_folder);
    if (profile_folder && *stem != '/')
        return xstrdup(profile_folder);
    char *path = xasprintf("%s%s", profile_folder ? profile_folder : "", stem);
    char *folder = name_folder(path);
    free(path);
    return folder;
}

void deliver_leftovers(const struct plan *plan)
{
    struct leftover_delivery delivery = {.is_quiet = true};
    struct arglist searched = {0};
    for (size_t i = 0; i < plan->unit_count; i++) {
        char *folder = folder_of_gcda(profile_folder(plan), plan->units[i].stem);
        if (!arglist_has(&searched, folder))
            leftovers_deliver_around(&delivery, folder);
        arglist_add(&searched, folder);
    }
    for (size_t i = 0; i < delivery.stats.files[FATE_SKIPPED]; i++) {
        const struct skipped *skipped = &delivery.stats.skipped[i];
        char *message = fault_describe(&skipped->fault, skipped->path);
        diag_warning("the profile lacks a killed run: %s", message);
        free(message);
    }
    leftover_delivery_free(&delivery);
}
