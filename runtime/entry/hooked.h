/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Every function of libc that an instrumented executable hooks. The build reads this list too.
 *
 * It has only what this libc has, so that no configure script finds a function that is not there.
 */
#ifndef ARCTALLY_RUNTIME_ENTRY_HOOKED_H
#define ARCTALLY_RUNTIME_ENTRY_HOOKED_H

#include <features.h>

#ifdef __GLIBC__
#define GLIBC_MINOR __GLIBC_MINOR__
#define HOOKED_SYSTEM_V(X)                            \
    X(sighandler_t, sysv_signal, (int, sighandler_t)) \
    X(sighandler_t, ssignal, (int, sighandler_t))
#define HOOKED_LARGE_FILES(X) \
    X(int, setrlimit64, (int, const void *)) X(int, prlimit64, (pid_t, int, const void *, void *))
#else
#define GLIBC_MINOR 0
#define HOOKED_SYSTEM_V(X)
#define HOOKED_LARGE_FILES(X)
#endif

#if !defined(__GLIBC__) || GLIBC_MINOR >= 28
#define HOOKED_C11(X) X(int, thrd_create, (pthread_t *, int (*)(void *), void *))
#else
#define HOOKED_C11(X)
#endif

#if !defined(__GLIBC__) || GLIBC_MINOR >= 34
#define HOOKED_FORK(X) X(pid_t, _Fork, (void))
#else
#define HOOKED_FORK(X)
#endif

#if GLIBC_MINOR >= 34
#define HOOKED_EXECVEAT(X) X(int, execveat, (int, const char *, char *const *, char *const *, int))
#else
#define HOOKED_EXECVEAT(X)
#endif

/* In a static link, libc's own calls of _exit and abort are hooked, and cover daemon and assert. */
#ifdef ARCTALLY_STATIC
#define HOOKED_DYNAMIC(X)
#else
#define HOOKED_DYNAMIC(X)      \
    X(int, daemon, (int, int)) \
    X(int, dlclose, (void *))  \
    X(void, __assert_fail, (const char *, const char *, unsigned, const char *))
#endif

/* A new thread inherits %gs, so on x86-64 each way to make one needs a hook, and so does each way
 * to set %gs. Elsewhere a thread finds its shard by itself. */
#ifdef __x86_64__
#define HOOKED_GS(X) X(int, arch_prctl, (int, unsigned long))
#else
#define HOOKED_GS(X)
#endif

/* In a static link libc's own threads pass through a hook, and there is no loader to pass it by. */
#if defined __x86_64__ && !defined ARCTALLY_STATIC
#define HAS_THUNKS 1
#define NOTIFIERS(X)                                                         \
    X(int, timer_create, (int, struct sigevent *, void *))                   \
    X(int, mq_notify, (int, const struct sigevent *))                        \
    X(int, aio_read, (struct aiocb *))                                       \
    X(int, aio_write, (struct aiocb *))                                      \
    X(int, aio_fsync, (int, struct aiocb *))                                 \
    X(int, lio_listio, (int, struct aiocb *const *, int, struct sigevent *)) \
    NOTIFIERS_OF_GLIBC(X)
#else
#define HAS_THUNKS 0
#define NOTIFIERS(X)
#endif

#if HAS_THUNKS && defined __GLIBC__
#define NOTIFIERS_OF_GLIBC(X)                                                  \
    X(int, aio_read64, (struct aiocb *))                                       \
    X(int, aio_write64, (struct aiocb *))                                      \
    X(int, aio_fsync64, (int, struct aiocb *))                                 \
    X(int, lio_listio64, (int, struct aiocb *const *, int, struct sigevent *)) \
    X(int, getaddrinfo_a, (int, void *, int, struct sigevent *))
#define HOOKED_DLOPEN(X) X(void *, dlopen, (const char *, int))
#define HOOKED_DLMOPEN(X) X(void *, dlmopen, (long, const char *, int))
#else
#define NOTIFIERS_OF_GLIBC(X)
#define HOOKED_DLOPEN(X)
#define HOOKED_DLMOPEN(X)
#endif

/* Before 2.34 they are not in glibc's libc, and their threads pass through pthread_create. */
#if !defined __GLIBC__ || GLIBC_MINOR >= 34
#define HOOKED_NOTIFIERS(X) NOTIFIERS(X)
#else
#define HOOKED_NOTIFIERS(X)
#endif

#if defined ARCTALLY_STATIC && GLIBC_MINOR >= 34
#define HOOKED_INTERNAL(X) \
    X(int, __pthread_create, (pthread_t *, const pthread_attr_t *, void *(*)(void *), void *))
#else
#define HOOKED_INTERNAL(X)
#endif

#define HOOKED_THREADS(X)                                                                    \
    X(int, pthread_create, (pthread_t *, const pthread_attr_t *, void *(*)(void *), void *)) \
    X(int, clone, (int (*)(void *), void *, int, void *, pid_t *, void *, pid_t *))          \
    X(long, syscall, (long, long, long, long, long, long, long))                             \
    HOOKED_C11(X) HOOKED_GS(X)

/* The hooks whose work is done by via_NAME, which redirect.h can put before any definition. */
#define HOOKED_VIA(X) HOOKED_THREADS(X) NOTIFIERS(X) HOOKED_DLMOPEN(X)

/* clang-format off */
#define HOOKED_GROUPS(X)                                                      \
    HOOKED_SYSTEM_V(X) HOOKED_THREADS(X) HOOKED_INTERNAL(X) HOOKED_NOTIFIERS(X)   \
    HOOKED_DLOPEN(X) HOOKED_DLMOPEN(X) HOOKED_FORK(X) HOOKED_EXECVEAT(X) HOOKED_DYNAMIC(X) \
    HOOKED_LARGE_FILES(X)
/* clang-format on */

#define SPAWN_PARAMETERS \
    (pid_t *, const char *, const void *, const void *, char *const *, char *const *)

#define HOOKED(X)                                                          \
    X(void, _exit, (int))                                                  \
    X(void, _Exit, (int))                                                  \
    X(void, abort, (void))                                                 \
    X(int, execv, (const char *, char *const *))                           \
    X(int, execvp, (const char *, char *const *))                          \
    X(int, execve, (const char *, char *const *, char *const *))           \
    X(int, execvpe, (const char *, char *const *, char *const *))          \
    X(int, fexecve, (int, char *const *, char *const *))                   \
    X(int, execl, (const char *, const char *, ...))                       \
    X(int, execlp, (const char *, const char *, ...))                      \
    X(int, execle, (const char *, const char *, ...))                      \
    X(int, posix_spawn, SPAWN_PARAMETERS)                                  \
    X(int, posix_spawnp, SPAWN_PARAMETERS)                                 \
    X(int, system, (const char *))                                         \
    X(void *, popen, (const char *, const char *))                         \
    X(int, sigaction, (int, const struct sigaction *, struct sigaction *)) \
    X(sighandler_t, signal, (int, sighandler_t))                           \
    X(sighandler_t, bsd_signal, (int, sighandler_t))                       \
    X(sighandler_t, __sysv_signal, (int, sighandler_t))                    \
    X(sighandler_t, sigset, (int, sighandler_t))                           \
    X(int, siginterrupt, (int, int))                                       \
    X(int, sigaltstack, (const stack_t *, stack_t *))                      \
    X(int, sigprocmask, (int, const sigset_t *, sigset_t *))               \
    X(int, pthread_sigmask, (int, const sigset_t *, sigset_t *))           \
    X(int, setuid, (uid_t))                                                \
    X(int, seteuid, (uid_t))                                               \
    X(int, setreuid, (uid_t, uid_t))                                       \
    X(int, setresuid, (uid_t, uid_t, uid_t))                               \
    X(int, chroot, (const char *))                                         \
    X(int, setrlimit, (int, const void *))                                 \
    X(int, prlimit, (pid_t, int, const void *, void *))                    \
    HOOKED_GROUPS(X)

#endif
