/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Hooks on the functions that take a struct sigevent. For SIGEV_THREAD libc makes a thread by an
 * internal call, so the function that the thread is to run is replaced by a thunk. */
#include "runtime/entry/hooks.h"
#include "runtime/entry/threads.h"
#include "runtime/modules/sections.h"

#include <netdb.h>

#if HAS_THUNKS

static void notify(union sigval value, thunk_target function)
{
    threads_adopt();
    ((void (*)(union sigval))function[0])(value);
}

static void wrap_function(struct sigevent *event)
{
    if (event->sigev_notify == SIGEV_THREAD && module_uses_gs())
        event->sigev_notify_function = thunk_for(notify, event->sigev_notify_function);
}

/* These events are copied by libc, so the program's own stays as it is. */
static struct sigevent *wrap_copy(const struct sigevent *event, struct sigevent *copy)
{
    if (!event || event->sigev_notify != SIGEV_THREAD)
        return (struct sigevent *)event;
    *copy = *event;
    wrap_function(copy);
    return copy;
}

#define WRAPPED(event) wrap_copy(event, &(struct sigevent){0})

/* libc reads a request's event only when the request is done. The thunk stays there afterwards,
 * since by then the program may have freed the request. */
static struct aiocb *wrap_request(struct aiocb *request)
{
    if (request)
        wrap_function(&request->aio_sigevent);
    return request;
}

int via_timer_create(int clock, struct sigevent *event, void *timer, thunk_target next)
{
    return TARGET(timer_create, next)(clock, WRAPPED(event), timer);
}

int via_mq_notify(int queue, const struct sigevent *event, thunk_target next)
{
    return TARGET(mq_notify, next)(queue, WRAPPED(event));
}

int via_aio_read(struct aiocb *request, thunk_target next)
{
    return TARGET(aio_read, next)(wrap_request(request));
}

int via_aio_fsync(int operation, struct aiocb *request, thunk_target next)
{
    return TARGET(aio_fsync, next)(operation, wrap_request(request));
}

int via_lio_listio(int mode, struct aiocb *const *requests, int count, struct sigevent *event,
                   thunk_target next)
{
    for (int i = 0; i < count; i++)
        if (requests[i] && requests[i]->aio_lio_opcode != LIO_NOP)
            wrap_request(requests[i]);
    return TARGET(lio_listio, next)(mode, requests, count,
                                    mode == LIO_NOWAIT ? WRAPPED(event) : event);
}

#define SAME_AS(model, name) \
    __typeof__(via_##model) via_##name __attribute__((alias("via_" #model)))
SAME_AS(aio_read, aio_write);

#ifdef __GLIBC__
SAME_AS(aio_read, aio_read64);
SAME_AS(aio_read, aio_write64);
SAME_AS(aio_fsync, aio_fsync64);
SAME_AS(lio_listio, lio_listio64);

int via_getaddrinfo_a(int mode, void *requests, int count, struct sigevent *event,
                      thunk_target next)
{
    return TARGET(getaddrinfo_a, next)(mode, requests, count,
                                       mode == GAI_NOWAIT ? WRAPPED(event) : event);
}
#endif

#if !defined __GLIBC__ || GLIBC_MINOR >= 34
HOOK_VIA(int, timer_create, (int a, struct sigevent *b, void *c), a, b, c)
HOOK_VIA(int, mq_notify, (int a, const struct sigevent *b), a, b)
HOOK_VIA(int, aio_read, (struct aiocb * a), a)
HOOK_VIA(int, aio_write, (struct aiocb * a), a)
HOOK_VIA(int, aio_fsync, (int a, struct aiocb *b), a, b)
HOOK_VIA(int, lio_listio, (int a, struct aiocb *const *b, int c, struct sigevent *d), a, b, c, d)
#endif
#if GLIBC_MINOR >= 34
HOOK_VIA(int, aio_read64, (struct aiocb * a), a)
HOOK_VIA(int, aio_write64, (struct aiocb * a), a)
HOOK_VIA(int, aio_fsync64, (int a, struct aiocb *b), a, b)
HOOK_VIA(int, lio_listio64, (int a, struct aiocb *const *b, int c, struct sigevent *d), a, b, c, d)
HOOK_VIA(int, getaddrinfo_a, (int a, void *b, int c, struct sigevent *d), a, b, c, d)
#endif

#endif
