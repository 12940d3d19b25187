/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 2000, on two threads that libc makes for the function that the argument names. */
#define _GNU_SOURCE
#include <aio.h>
#include <fcntl.h>
#include <mqueue.h>
#include <netdb.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "unseen.h"

enum { VALUE = 42, CANNOT_TEST = 77 };

static void notified(union sigval value)
{
    if (value.sival_int != VALUE)
        abort();
    job();
}

static struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                                .sigev_notify_function = notified,
                                .sigev_value.sival_int = VALUE};

static int set_timer(void)
{
    timer_t timer;
    return timer_create(CLOCK_MONOTONIC, &event, &timer) ||
           timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
}

static int send_message(void)
{
    char name[32];
    snprintf(name, sizeof name, "/notified-%d", getpid());
    struct mq_attr sizes = {.mq_maxmsg = 1, .mq_msgsize = 1};
    mqd_t queue = mq_open(name, O_RDWR | O_CREAT | O_EXCL, 0600, &sizes);
    if (queue < 0)
        exit(CANNOT_TEST);
    return mq_unlink(name) || mq_notify(queue, &event) || mq_send(queue, "", 1, 0);
}

static struct aiocb *new_request(void)
{
    struct aiocb *request = malloc(sizeof *request);
    *request = (struct aiocb){.aio_fildes = open("data", O_RDWR | O_CREAT, 0600),
                              .aio_lio_opcode = LIO_WRITE,
                              .aio_buf = malloc(1),
                              .aio_nbytes = 1,
                              .aio_sigevent = event};
    return request;
}

static int start(const char *way)
{
    struct aiocb *request = new_request();
    if (!strcmp(way, "timer_create"))
        return set_timer();
    if (!strcmp(way, "mq_notify"))
        return send_message();
    if (!strcmp(way, "aio_read"))
        return aio_read(request);
    if (!strcmp(way, "aio_write"))
        return aio_write(request);
    if (!strcmp(way, "aio_fsync"))
        return aio_fsync(O_SYNC, request);
    if (!strcmp(way, "lio_listio_each"))
        return lio_listio(LIO_NOWAIT, &request, 1, NULL);
    request->aio_sigevent.sigev_notify = SIGEV_NONE;
    if (!strcmp(way, "lio_listio"))
        return lio_listio(LIO_NOWAIT, &request, 1, &event);
#ifdef WITH_GETADDRINFO_A
    static const struct addrinfo numeric = {.ai_flags = AI_NUMERICHOST};
    struct gaicb *question = malloc(sizeof *question);
    *question = (struct gaicb){.ar_name = "127.0.0.1", .ar_request = &numeric};
    if (!strcmp(way, "getaddrinfo_a"))
        return getaddrinfo_a(GAI_NOWAIT, &question, 1, &event);
#endif
    return -1;
}

int main(int argc, char **argv)
{
    for (int i = 0; i < 2; i++)
        if (start(argv[1]) != 0 || event.sigev_notify_function != notified)
            return 2;
    return finish();
}
