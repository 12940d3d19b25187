/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1100: 1000 before vfork + exec of /bin/true, 100 after. */
#include <sys/wait.h>
#include <unistd.h>

#include "hot.h"

int main(void)
{
    run(1000);
    pid_t child = vfork();
    if (child == 0) {
        execl("/bin/true", "true", (char *)0);
        _exit(127);
    }
    waitpid(child, 0, 0);
    run(100);
    return child < 0;
}
