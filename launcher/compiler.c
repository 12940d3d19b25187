/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/compiler.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "launcher/arglist.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OLDEST_GCC = 11 };

const char *const *skip_launchers(const char *const *command)
{
    static const char *const launchers[] = {"ccache", "sccache",  "buildcache", "distcc",
                                            "icecc",  "arctally", NULL};
    while (is_one_of(basename(command[0]), launchers) && command[1] && command[1][0] != '-')
        command++;
    return command;
}

/* MPICH's wrappers choose their compiler by these. */
static bool chooses_compiler(const char *word)
{
    static const char *const options[] = {"-cc=", "-cxx=", "-fc=", "-f77=", "-f90=", "-config="};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (after_prefix(word, options[i]))
            return true;
    return false;
}

/* Starts `COMPILER -v` with both outputs on `output`. Returns 0 or an errno value. */
static int start_query(const char *const *command, int output, pid_t *child)
{
    struct arglist query = {0}, environment = {0};
    arglist_add(&query, command[0]);
    for (const char *const *word = command + 1; *word; word++)
        if (chooses_compiler(*word))
            arglist_add(&query, *word);
    arglist_add(&query, "-c"); /* or a wrapper would add its libraries, and link */
    arglist_add(&query, "-v");

    /* The answer must be in English, and must not show in ccache's statistics. */
    arglist_add(&environment, "LC_ALL=C");
    arglist_add(&environment, "CCACHE_DISABLE=1");
    for (char **setting = environ; *setting; setting++)
        if (!after_prefix(*setting, "LC_ALL="))
            arglist_add(&environment, *setting);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error = posix_spawnp(child, command[0], &actions, NULL, (char **)query.items,
                             (char **)environment.items);
    posix_spawn_file_actions_destroy(&actions);
    free(query.items);
    free(environment.items);
    return error;
}

/* Returns all that the compiler printed, or NULL with errno set. */
static char *query_compiler(const char *const *command)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    pid_t child;
    int error = start_query(command, ends[1], &child);
    close(ends[1]);
    FILE *answer = error ? NULL : fdopen(ends[0], "r");
    if (!answer) {
        error = error ? error : errno;
        close(ends[0]);
        errno = error;
        return NULL;
    }

    char *text = NULL;
    size_t capacity = 0;
    bool empty = getdelim(&text, &capacity, '\0', answer) < 0;
    fclose(answer);
    waitpid(child, NULL, 0);
    if (empty)
        free(text);
    return empty ? xstrdup("") : text;
}

/* Returns the first line, which is how other compilers introduce themselves. */
static const char *read_answer(char *text, struct compiler *compiler)
{
    const char *first_line = text, *value;
    for (char *line; (line = strsep(&text, "\n"));) {
        if ((value = after_prefix(line, "COLLECT_GCC=")))
            compiler->driver = value;
        else if ((value = after_prefix(line, "Target: ")))
            compiler->target = value;
        else if ((value = after_prefix(line, "gcc version ")))
            compiler->version = xasprintf("%.*s", (int)strspn(value, "0123456789."), value);
    }
    return first_line;
}

/* musl-gcc is the system's GCC with a specs file, and needs a runtime of its own. */
static void retarget_for_musl(struct compiler *compiler, const char *wrapper)
{
    const char *target = compiler->target, *gnu = strstr(target, "-gnu");
    compiler->target = xasprintf("%.*s-musl", gnu ? (int)(gnu - target) : INT_MAX, target);
    compiler->driver = wrapper;
}

bool compiler_identify(const char *const *command, struct compiler *compiler)
{
    char *answer = query_compiler(command);
    if (!answer) {
        diag_error("cannot run '%s': %s; name a compiler that is on PATH", command[0],
                   strerror(errno));
        return false;
    }

    *compiler = (struct compiler){.driver = command[0]};
    bool wraps_for_musl = strstr(answer, "musl-gcc.specs") != NULL;
    const char *first_line = read_answer(answer, compiler);
    if (!compiler->target || !compiler->version) {
        diag_error("'%s' is not GCC (to -v it answers \"%.100s\"), and profiling needs GCC %d or "
                   "later; use CC='arctally gcc', with any other launcher before arctally",
                   command[0], first_line, OLDEST_GCC);
        return false;
    }
    if (strtol(compiler->version, NULL, 10) < OLDEST_GCC) {
        diag_error("'%s' is GCC %s, and profiling needs GCC %d or later; name a newer one, as in "
                   "CC='arctally gcc-12'",
                   command[0], compiler->version, OLDEST_GCC);
        return false;
    }
    if (wraps_for_musl)
        retarget_for_musl(compiler, command[0]);
    return true;
}

const char *compiler_c_driver(const struct compiler *compiler)
{
    static const char *const others[] = {"g++", "c++", "gfortran", "f95", "f77"};
    const char *driver = compiler->driver;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        const char *found = strstr(basename(driver), others[i]);
        if (found)
            return xasprintf("%.*sgcc%s", (int)(found - driver), driver, found + strlen(others[i]));
    }
    return driver;
}
