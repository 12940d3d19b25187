/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/capture.h"

#include "cli/memory.h"
#include "launcher/arglist.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_overridden(const char *setting, const char *const *settings)
{
    for (; *settings; settings++)
        if (strncmp(setting, *settings, strcspn(*settings, "=") + 1) == 0)
            return true;
    return false;
}

static char **environment_with(const char *const *settings)
{
    struct arglist environment = {0};
    arglist_add_all(&environment, settings);
    for (char **setting = environ; *setting; setting++)
        if (!is_overridden(*setting, settings))
            arglist_add(&environment, *setting);
    return (char **)environment.items;
}

static char *read_and_close(int file)
{
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    char *text = xcalloc(size + 1, 1);
    if (pread(file, text, size, 0) < 0)
        *text = '\0';
    close(file);
    return text;
}

bool capture_run(const char *const *command, const char *const *settings, struct capture *capture)
{
    int output = memfd_create("output", MFD_CLOEXEC), errors = memfd_create("errors", MFD_CLOEXEC);
    if (output < 0 || errors < 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);

    /* If our parent left SIGCHLD ignored, the child's status would be lost. */
    sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
    pid_t child;
    int status, error = posix_spawnp(&child, command[0], &actions, NULL, (char **)command,
                                     environment_with(settings));
    capture->succeeded = !error && waitpid(child, &status, 0) == child && status == 0;
    signal(SIGCHLD, inherited);
    posix_spawn_file_actions_destroy(&actions);

    capture->output = read_and_close(output);
    capture->errors = read_and_close(errors);
    errno = error;
    return !error;
}
