/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/prune.h"

#include "cli/names.h"
#include "cli/number.h"
#include "cli/walk.h"
#include "cli/words.h"
#include "delivery/destination.h"
#include "profile/receipts.h"
#include "store/file.h"

#include <stdlib.h>

static bool holds_input(const char *folder, const struct operands *inputs)
{
    char *root = destination_resolve(folder);
    bool found = false;
    for (size_t i = 0; !found && i < inputs->count; i++) {
        char *input = destination_resolve(inputs->items[i].path);
        found = name_below(input, root);
        free(input);
    }
    free(root);
    return found;
}

bool holds_only_a_profile(const char *folder, const struct operands *inputs)
{
    static const char *const any_name[] = {"", NULL};
    struct operands tree = {0};
    operands_add_path(&tree, folder, 1);
    struct walk *walk = walk_open(&tree, any_name, NULL);
    bool is_profile = !holds_input(folder, inputs);
    for (struct walk_entry entry; is_profile && walk_next(walk, &entry); free(entry.path))
        is_profile = name_ends_with(entry.name, ".gcda")
                         ? destination_holds(entry.path, INPUT_GCDA)
                         : name_ends_with(entry.name, ".gcno") ||
                               name_ends_with(entry.name, RECEIPTS_SUFFIX);
    walk_close(walk);
    operands_free(&tree);
    return is_profile;
}

static struct words list_others(const char *folder, const struct profile *profile)
{
    static const char *const suffixes[] = {".gcda", NULL};
    struct words others = {0};
    struct operands tree = {0};
    operands_add_path(&tree, folder, 1);
    struct walk *walk = walk_open(&tree, suffixes, NULL);
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path)) {
        struct object named = {0};
        object_set_path(&named, entry.name);
        if (entry.in_folder && !entry.error && !profile_newest(profile, &named))
            words_add(&others, entry.path);
    }
    walk_close(walk);
    operands_free(&tree);
    return others;
}

bool prune(const char *folder, const struct profile *profile)
{
    struct words others = list_others(folder, profile);
    if (others.count)
        diag_note("%s: removing %zu .gcda file%s of the profile that was there", folder,
                  others.count, plural(others.count));
    bool done = true;
    for (size_t i = 0; done && i < others.count; i++)
        done = destination_written(others.items[i], file_remove(others.items[i]));
    words_free(&others);
    return done;
}
