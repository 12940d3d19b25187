/* SPDX-License-Identifier: GPL-3.0-or-later */
/* "launch N program wait" starts N copies of wide.c and lets them all exit at once (hot = 1000 x
 * N). */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int go[2], ready[2], status, failed = 0;
    char byte;
    if (argc < 3 || pipe(go) || pipe(ready))
        return 2;
    int n = atoi(argv[1]);
    for (int i = 0; i < n; i++)
        if (fork() == 0) {
            dup2(go[0], 0);
            dup2(ready[1], 1);
            close(go[1]);
            execvp(argv[2], argv + 2);
            _exit(127);
        }
    close(ready[1]);
    alarm(10);
    for (int i = 0; i < n && read(ready[0], &byte, 1) == 1; i++)
        continue;
    close(go[1]);
    while (wait(&status) > 0)
        if (status) {
            fprintf(stderr, "launch: a copy ended with wait status %d\n", status);
            failed = 1;
        }
    return failed;
}
