/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/environment.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "doctor/findings.h"
#include "env/gcda_path.h"
#include "env/job.h"
#include "env/settings.h"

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
static struct settings settings;
static struct identity identity;
static bool is_privileged;
static struct words unset_variables;

/* A set-uid or set-gid program sees no variable. */
static const char *variable(const char *name)
{
    return is_privileged ? NULL : getenv(name);
}

/* The message reads "CAUSE; REMEDY". */
PRINTF_LIKE(2, 3) static void complain(int error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    errno = error;
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    const char *advice = strrchr(text, ';');
    finding(PROBLEM, "%.*s", (int)(advice ? (size_t)(advice - text) : strlen(text)), text);
    remedy("%s", advice ? advice + strspn(advice, "; ") : "correct it, or unset it");
    free(text);
}

static void show_identity(void)
{
    fact("host", "%s", identity.host);
    if (identity.rank >= 0)
        fact("rank", "%" PRId64, identity.rank);
    if (*identity.job)
        fact("job", "%s%s%s", identity.job, *identity.step ? ", step " : "", identity.step);
    if (*settings.label)
        fact("label", "%s", settings.label);
}

void environment_check(const struct program *program)
{
    static const struct environment environment = {variable, complain, complain};
    memory = heap_scratch();
    is_privileged = program->is_privileged;
    settings_read(&settings, &environment, NULL);
    job_identify(&identity, &environment, &memory);
    heading("Environment");
    show_identity();
    if (program->is_privileged) {
        finding(NOTE,
                "%s is set-uid or set-gid, so it ignores ARCTALLY_DIR and every other variable",
                program->modules[0]->image->path);
        remedy("to give it a spool, compile it with arctally --dir=PATH");
    }
    if (!settings.install_handlers) {
        finding(NOTE, "with ARCTALLY_SIGNALS=0, a run that a signal ends writes no .gcda files");
        remedy("its counts wait for the next run or arctally-merge; or unset ARCTALLY_SIGNALS");
    }
}

static const char *variable_in_path(const char *name)
{
    const char *value = variable(name);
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

static const char *for_any_process(const char *expanded)
{
    char *path = replace_all(expanded, ANY_PID_TEXT, "%p");
    name_tidy(path);
    return path;
}

const char *environment_spool(const struct module *module, const char **origin)
{
    const char *first_choice = variable("ARCTALLY_DIR");
    const char *pattern = settings.spool ? settings.spool : module->directory;
    if (!settings.spool)
        *origin = "compiled in";
    else
        *origin = first_choice && *first_choice ? "from ARCTALLY_DIR" : "from PROF_DIR";
    if (!pattern || module->runtime != BY_ARCTALLY)
        return NULL;
    struct path_variables variables = {ANY_PID, identity.host, variable_in_path};
    return for_any_process(path_expand(&memory, pattern, &variables));
}

const char *environment_gcda(const struct table *table)
{
    struct gcda_naming naming = gcda_naming_read(variable, ANY_PID);
    naming.variables.variable = variable_in_path;
    return for_any_process(gcda_path(&naming, table->gcda_path, &memory));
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
