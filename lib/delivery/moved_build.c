/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/moved_build.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/destination.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Whether the compiler has left anything beside a .gcda of this name. */
static bool was_compiled_in(const char *folder, const char *name)
{
    static const char *const suffixes[] = {".gcno", ".o"};
    bool found = false;
    for (size_t i = 0; !found && i < sizeof suffixes / sizeof *suffixes; i++) {
        char *path = xasprintf("%s/%.*s%s", folder, (int)(strlen(name) - strlen(".gcda")), name,
                               suffixes[i]);
        found = access(path, F_OK) == 0;
        free(path);
    }
    return found;
}

static char *find_below(const char *folder, const char *gcda_path)
{
    for (const char *slash = gcda_path; (slash = strchr(slash + 1, '/'));) {
        if (!was_compiled_in(folder, slash + 1))
            continue;
        int length = (int)(slash - gcda_path);
        char *place = destination_resolve(folder);
        char *message =
            xasprintf("%s: its folder is gone, and the build seems to be in %s now; give "
                      "--remap=%.*s=%s, or make that folder to have it filled",
                      gcda_path, place, length, gcda_path, place);
        free(place);
        return message;
    }
    return NULL;
}

char *moved_build_find(const char *gcda_path, const struct operands *operands)
{
    enum { MOST_OPERANDS = 4 };
    char *folder = name_folder(gcda_path);
    bool is_gone = access(folder, F_OK) != 0 && name_ends_with(gcda_path, ".gcda");
    free(folder);
    char *message = is_gone ? find_below(".", gcda_path) : NULL;
    for (size_t i = 0; is_gone && !message && i < operands->count && i < MOST_OPERANDS; i++) {
        char *around = name_folder(operands->items[i].path);
        message = find_below(operands->items[i].path, gcda_path);
        message = message ? message : find_below(around, gcda_path);
        free(around);
    }
    return message;
}
