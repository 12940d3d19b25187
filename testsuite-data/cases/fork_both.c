/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1110: 1000 before fork, 10 in the child, 100 in the parent; both exit normally. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hot.h"

int main(void)
{
    run(1000);
    pid_t child = fork();
    if (child == 0) {
        run(10);
        exit(0);
    }
    waitpid(child, 0, 0);
    run(100);
    return child < 0;
}
