/* SPDX-License-Identifier: GPL-3.0-or-later */
/* "stepper N PROGRAM COMMAND" runs PROGRAM one instruction at a time, from its first SIGSTOP to its
 * second. Each Nth time that this changes the one .dyn in ./spool, it runs the shell command, which
 * sees what a kill at that instruction would leave. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

static int has_changed(FILE *file)
{
    static char before[1 << 18], now[sizeof before];
    ssize_t size = pread(fileno(file), now, sizeof now, 0);
    if (size <= 0 || size == sizeof now)
        exit(2);
    int differs = memcmp(before, now, (size_t)size) != 0;
    memcpy(before, now, (size_t)size);
    return differs;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execl(argv[2], argv[2], NULL);
        _exit(127);
    }
    int status, changes = 0, stride = atoi(argv[1]);
    while (waitpid(child, &status, 0) > 0 && WIFSTOPPED(status) && WSTOPSIG(status) != SIGSTOP)
        ptrace(PTRACE_CONT, child, NULL, NULL);
    ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_EXITKILL);

    glob_t found;
    FILE *file = glob("spool/*/*.dyn", 0, NULL, &found) ? NULL : fopen(found.gl_pathv[0], "r");
    do {
        if (!file || (has_changed(file) && ++changes % stride == 0 && system(argv[3]) != 0))
            return 1;
        ptrace(PTRACE_SINGLESTEP, child, NULL, NULL);
    } while (waitpid(child, &status, 0) > 0 && WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP);
    return !WIFSTOPPED(status) || WSTOPSIG(status) != SIGSTOP;
}
