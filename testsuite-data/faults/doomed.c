/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Link with --wrap=main. "PROGRAM SIGNAL MICROSECONDS [ARGUMENT...]" then runs its main again and
 * again, and gets the signal when it has used so much processor time. */
#include <signal.h>
#include <stdlib.h>
#include <time.h>

int __real_main(int argc, char **argv);

int __wrap_main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = atoi(argv[1])};
    struct itimerspec delay = {.it_value.tv_nsec = 1000 * atol(argv[2])};
    if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) ||
        timer_settime(timer, 0, &delay, NULL))
        return 2;
    for (;;)
        __real_main(argc - 2, argv + 2);
}
