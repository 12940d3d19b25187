/* SPDX-License-Identifier: GPL-3.0-or-later */
/* "hold_lock FILE COMMAND..." runs the command while it holds a lock on the file, as libgcov would.
 */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int status, fd = argc > 2 ? open(argv[1], O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0 || fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) < 0)
        return 2;
    if (fork() == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    return wait(&status) < 0 || status != 0;
}
