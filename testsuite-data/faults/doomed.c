/* SPDX-License-Identifier: GPL-3.0-or-later */
/* main() for a workload that was compiled with -Dmain=run_once. "PROGRAM THREADS SIGNAL
 * MICROSECONDS" runs it again and again, and gets the signal when it has used so much processor
 * time. */
#include <signal.h>
#include <stdlib.h>
#include <time.h>

int run_once(int argc, char **argv);

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = atoi(argv[2])};
    struct itimerspec delay = {.it_value.tv_nsec = 1000 * atol(argv[3])};
    if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) ||
        timer_settime(timer, 0, &delay, NULL))
        return 2;
    while (run_once(argc, argv) == 0)
        continue;
    return 1;
}
