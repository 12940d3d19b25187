/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000. Starts a shell in the way that the argument names, which sends itself SIGHUP and then
 * prints "alive". Afterwards the program counts, and raises SIGHUP and SIGKILL. */
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cases/hot.h"

#define SCRIPT "kill -HUP $$; echo alive"

static char *const shell[] = {"/bin/sh", "-c", SCRIPT, NULL};

static void start(const char *way)
{
    pid_t child = 0;
    if (!strcmp(way, "exec")) {
        execv(shell[0], shell);
    } else if (!strcmp(way, "failed_exec")) {
        execv("missing", shell);
        dprintf(STDOUT_FILENO, "alive\n");
    } else if (!strcmp(way, "vfork")) {
        if (!vfork())
            _exit(execv(shell[0], shell));
    } else if (!strcmp(way, "posix_spawn")) {
        posix_spawn(&child, shell[0], NULL, NULL, shell, environ);
    } else if (!strcmp(way, "posix_spawnp")) {
        posix_spawnp(&child, "sh", NULL, NULL, shell, environ);
    } else if (!strcmp(way, "system")) {
        if (system(NULL) == 0 || system(SCRIPT) == -1)
            exit(2);
    } else if (!strcmp(way, "popen")) {
        pclose(popen(SCRIPT, "w"));
    }
    wait(NULL);
}

int main(int argc, char **argv)
{
    start(argv[1]);
    run(1000);
    raise(SIGHUP);
    raise(SIGKILL);
}
