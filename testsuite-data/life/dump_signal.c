/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: gets signal argv[1], and then SIGKILL. argv[2] is "handle", "ignore" or "default". */
#include "../cases/hot.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile sig_atomic_t handled;

static void note(int number)
{
    (void)number;
    handled++;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    int number = (int)strtol(argv[1], NULL, 10);
    void (*wish)(int) = !strcmp(argv[2], "handle")   ? note
                        : !strcmp(argv[2], "ignore") ? SIG_IGN
                                                     : SIG_DFL;
    int was_default = signal(number, wish) == SIG_DFL;
    for (int i = 0; i < 2; i++) {
        run(500);
        errno = EDOM;
        raise(number);
    }
    fprintf(stderr, "errno kept %d, handled %d, view right %d\n", errno == EDOM, handled,
            was_default && signal(number, SIG_DFL) == wish);
    run(10);
    raise(SIGKILL);
}
