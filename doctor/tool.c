/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/tool.h"

#include "cli/memory.h"
#include "cli/names.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int start(const char *const *command, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int error = posix_spawnp(child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static char *read_to_end(int fd)
{
    FILE *stream = fdopen(fd, "r");
    if (!stream)
        out_of_memory();
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', stream);
    fclose(stream);
    if (size > 0 && text[size - 1] == '\n')
        size--;
    char *result = xasprintf("%.*s", size > 0 ? (int)size : 0, size > 0 ? text : "");
    free(text);
    return result;
}

bool tool_run(const char *const *command, char **output)
{
    int ends[2], status = 1, error;
    pid_t child = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error = errno;
    } else {
        error = start(command, ends[1], &child);
        close(ends[1]);
        *output = read_to_end(ends[0]);
    }
    if (error || !child)
        *output = xasprintf("cannot run %s: %s", command[0], strerror(error));
    else
        waitpid(child, &status, 0);
    return status == 0;
}

const char *tool_find(const char *name)
{
    const char *setting = getenv("PATH");
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? name : NULL;
    char *list = xstrdup(setting ? setting : "");
    for (const char *folder; (folder = strsep(&list, ":"));) {
        const char *path = name_join(*folder ? folder : ".", name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}
