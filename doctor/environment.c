/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/environment.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "doctor/findings.h"
#include "runtime/count/module.h"
#include "runtime/output/origin.h"
#include "runtime/process/log.h"
#include "runtime/process/machine.h"
#include "runtime/process/settings.h"
#include "store/path.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No process has this id, so it shows where %p was. */
#define ANY_PID UINT64_C(9876543210123456789)
#define ANY_PID_TEXT "9876543210123456789"

static struct scratch memory;
static struct identity identity;
static struct words unset_variables;

/* What the runtime's settings.c and origin.c need of the rest of it. */

const char *module_directory(void)
{
    return NULL;
}

bool machine_can_read(uintptr_t address)
{
    return address != 0;
}

/* The runtime's messages read "CAUSE; REMEDY". */
PRINTF_LIKE(2, 0) static void complain(int error, const char *format, va_list arguments)
{
    errno = error;
    char *text = xvasprintf(format, arguments);
    const char *advice = strrchr(text, ';');
    finding(PROBLEM, "%.*s", (int)(advice ? (size_t)(advice - text) : strlen(text)), text);
    remedy("%s", advice ? advice + strspn(advice, "; ") : "correct it, or unset it");
    free(text);
}

void log_warning(int error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(error, format, arguments);
    va_end(arguments);
}

void log_error(int error, const char *format, ...) __attribute__((alias("log_warning")));

static void show_identity(void)
{
    fact("host", "%s", identity.host);
    if (identity.rank >= 0)
        fact("rank", "%" PRId64, identity.rank);
    if (*identity.job)
        fact("job", "%s%s%s", identity.job, *identity.step ? ", step " : "", identity.step);
    if (*identity.label)
        fact("label", "%s", identity.label);
}

void environment_check(const struct program *program)
{
    static char *nothing[] = {NULL};
    memory = heap_scratch();
    settings_read(program->is_privileged ? nothing : environ);
    origin_identity(&identity, &memory);
    heading("Environment");
    show_identity();
    if (program->is_privileged) {
        finding(NOTE,
                "%s is set-uid or set-gid, so it ignores ARCTALLY_DIR and every other variable",
                program->modules[0]->image->path);
        remedy("to give it a spool, compile it with arctally --dir=PATH");
    }
    if (!settings.install_handlers) {
        finding(NOTE, "with ARCTALLY_SIGNALS=0, a signal loses the run unless it has a spool");
        remedy("unset ARCTALLY_SIGNALS, or set ARCTALLY_DIR");
    }
}

static const char *variable_in_path(const char *name)
{
    const char *value = settings_variable(name);
    for (size_t i = 0; !value && i < unset_variables.count; i++)
        if (strcmp(unset_variables.items[i], name) == 0)
            return NULL;
    if (!value) {
        words_add(&unset_variables, name);
        finding(NOTE, "%s is not set, so %%q{%s} in the profile's path stands for nothing", name,
                name);
        remedy("set it as the program will see it, or run arctally-doctor inside the job");
    }
    return value;
}

static char *replace_all(const char *text, const char *old, const char *new)
{
    char *result = xstrdup("");
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        result = xasprintf("%s%.*s%s", result, (int)(found - text), text, new);
    return xasprintf("%s%s", result, text);
}

static const char *expand(const char *pattern, const char *host)
{
    struct path_variables variables = {ANY_PID, host, variable_in_path};
    char *path = replace_all(path_expand(&memory, pattern, &variables), ANY_PID_TEXT, "%p");
    name_tidy(path);
    return path;
}

const char *environment_spool(const struct module *module, const char **origin)
{
    const char *first_choice = settings_variable("ARCTALLY_DIR");
    const char *pattern = settings.directory ? settings.directory : module->directory;
    if (!settings.directory)
        *origin = "compiled in";
    else
        *origin = first_choice && *first_choice ? "from ARCTALLY_DIR" : "from PROF_DIR";
    return pattern && module->runtime == BY_ARCTALLY ? expand(pattern, identity.host) : NULL;
}

const char *environment_gcda(const struct table *table)
{
    const char *prefix = settings_variable("GCOV_PREFIX");
    const char *strip = settings_variable("GCOV_PREFIX_STRIP");
    long levels = strip ? strtol(strip, NULL, 10) : 0;
    levels = levels < 0 ? 0 : levels > UINT16_MAX ? UINT16_MAX : levels;
    return expand(path_relocate(&memory, table->gcda_path, prefix ? prefix : "", (unsigned)levels),
                  NULL);
}

struct words environment_matches(const char *path)
{
    struct words matches = {0};
    if (!strstr(path, "%p")) {
        if (access(path, F_OK) == 0)
            words_add(&matches, path);
        return matches;
    }
    static const char *const special[] = {"\\", "*", "?", "["};
    for (size_t i = 0; i < sizeof special / sizeof *special; i++)
        path = replace_all(path, special[i], xasprintf("\\%s", special[i]));
    glob_t found = {0};
    glob(replace_all(path, "%p", "[0-9]*"), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        words_add(&matches, found.gl_pathv[i]);
    globfree(&found);
    return matches;
}
