/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: gets SIGTERM mid-run; must still die of it. */
#include <signal.h>
#include <unistd.h>

#include "hot.h"

int main(void)
{
    run(1000);
    signal(SIGTERM, SIG_DFL);
    kill(getpid(), SIGTERM);
    pause();
    return 1;
}
