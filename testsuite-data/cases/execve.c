/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: then becomes /bin/true through execve. */
#define _POSIX_C_SOURCE 200809L
#include <unistd.h>

#include "hot.h"

extern char **environ;

int main(void)
{
    char *args[] = {"true", 0};
    run(1000);
    execve("/bin/true", args, environ);
    return 1;
}
