/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs a command while it holds a lease on a file, as a file server does, and gives the lease up
 * when the kernel asks. Usage: hold_lease FILE COMMAND... */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static int file;
static volatile sig_atomic_t was_asked;

static void give_up(int number)
{
    was_asked = number;
    fcntl(file, F_SETLEASE, F_UNLCK);
}

int main(int argc, char **argv)
{
    file = argc > 2 ? open(argv[1], O_RDONLY | O_CLOEXEC) : -1;
    signal(SIGIO, give_up);
    if (fcntl(file, F_SETLEASE, F_RDLCK) != 0)
        return 2;
    if (fork() == 0)
        _exit(execvp(argv[2], argv + 2));
    int status = 1;
    wait(&status);
    return status != 0 || !was_asked;
}
