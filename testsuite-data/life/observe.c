/* SPDX-License-Identifier: GPL-3.0-or-later */
/* observe COMMAND...: runs it, waits for its orphans too, and prints exactly how it ended. */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        return 2;
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        return 2;
    while (wait(NULL) > 0)
        continue;
    if (WIFSIGNALED(status))
        printf("signal %d%s\n", WTERMSIG(status), WCOREDUMP(status) ? ", core dumped" : "");
    else
        printf("exit %d\n", WEXITSTATUS(status));
    return 0;
}
