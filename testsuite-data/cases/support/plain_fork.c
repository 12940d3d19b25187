/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Build WITHOUT instrumentation and link into fork_in_library.c. */
#include <unistd.h>

pid_t plain_fork(void)
{
    return fork();
}
