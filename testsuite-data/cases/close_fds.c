/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1100: 1000 before closing every descriptor, 100 after; ./own.txt must hold just "mine". */
#include <fcntl.h>
#include <unistd.h>

#include "hot.h"

int main(void)
{
    run(1000);
    for (int fd = 0; fd < 1024; fd++)
        close(fd);
    int fd = -1;
    for (int i = 0; i < 8; i++) /* reuse the low descriptor numbers */
        fd = open("own.txt", O_WRONLY | O_CREAT | O_APPEND, 0666);
    run(100);
    return write(fd, "mine", 4) != 4;
}
