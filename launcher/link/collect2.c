/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/link/collect2.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "launcher/quoting.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char *copy_of_variable(const char *name)
{
    const char *value = getenv(name);
    return xstrdup(value ? value : "");
}

/* The driver exports the folders in which it looks for programs. Ours have a plugin in them. */
const char *collect2_find(void)
{
    char *folders = copy_of_variable("COMPILER_PATH");
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        const char *path = xasprintf("%scollect2", folder);
        if (*folder && access(path, X_OK) == 0 &&
            access(xasprintf("%sarctally.so", folder), F_OK) != 0)
            return path;
    }
    diag_error("GCC's own collect2 is in no folder of COMPILER_PATH; this program is only for GCC "
               "to run, as in `arctally gcc --coverage app.o`");
    return NULL;
}

/* The file is in memory and stays open, so nobody has to remove it after the exec. */
static const char *response_file_of(const struct arglist *words)
{
    int descriptor = memfd_create("arguments", 0);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file)
        write_response_file(file, words->items);
    if (!file || fflush(file) != 0) {
        diag_error("cannot write the linker's response file: %s", strerror(errno));
        return NULL;
    }
    return xasprintf("@/proc/self/fd/%d", descriptor);
}

const char *const *collect2_command(const struct collect2 *collect2, const struct arglist *words)
{
    struct arglist command = {0};
    arglist_add(&command, collect2->path);
    if (collect2->needs_response_file) {
        const char *file = response_file_of(words);
        if (!file)
            return NULL;
        arglist_add(&command, file);
    } else if (words->count) {
        arglist_add_all(&command, words->items);
    }
    return command.items;
}

static bool concerns_plugin(const char *option)
{
    return after_prefix(option, "-fplugin-arg-arctally-") ||
           (after_prefix(option, "-fplugin=") && strcmp(basename(option), "arctally.so") == 0);
}

/* The plugin needs no arguments there, since the objects carry what they were compiled with. */
static const char *lto_options(const char *first)
{
    char *text = copy_of_variable("COLLECT_GCC_OPTIONS"), *setting;
    size_t size;
    FILE *stream = open_memstream(&setting, &size);
    if (!stream)
        out_of_memory();
    fprintf(stream, "COLLECT_GCC_OPTIONS=%s", first);
    struct arglist options = split_shell_line(&text);
    for (size_t i = 0; i < options.count; i++)
        if (!concerns_plugin(options.items[i]))
            fprintf(stream, " %s", single_quote(options.items[i]));
    if (fclose(stream) != 0)
        out_of_memory();
    return setting;
}

const char *lto_options_without_plugin(void)
{
    return lto_options("");
}

const char *lto_options_with_plugin(const char *plugin)
{
    return lto_options(single_quote(xasprintf("-fplugin=%s", plugin)));
}
