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
#else
#define GLIBC_MINOR 0
#define HOOKED_SYSTEM_V(X)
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

#define HOOKED(X)                                                                            \
    X(int, pthread_create, (pthread_t *, const pthread_attr_t *, void *(*)(void *), void *)) \
    X(int, clone, (int (*)(void *), void *, int, void *, ...))                               \
    X(void, _exit, (int))                                                                    \
    X(void, _Exit, (int))                                                                    \
    X(void, abort, (void))                                                                   \
    X(int, execv, (const char *, char *const *))                                             \
    X(int, execvp, (const char *, char *const *))                                            \
    X(int, execve, (const char *, char *const *, char *const *))                             \
    X(int, execvpe, (const char *, char *const *, char *const *))                            \
    X(int, fexecve, (int, char *const *, char *const *))                                     \
    X(int, execl, (const char *, const char *, ...))                                         \
    X(int, execlp, (const char *, const char *, ...))                                        \
    X(int, execle, (const char *, const char *, ...))                                        \
    X(int, sigaction, (int, const struct sigaction *, struct sigaction *))                   \
    X(sighandler_t, signal, (int, sighandler_t))                                             \
    X(sighandler_t, bsd_signal, (int, sighandler_t))                                         \
    X(sighandler_t, __sysv_signal, (int, sighandler_t))                                      \
    X(sighandler_t, sigset, (int, sighandler_t))                                             \
    X(int, siginterrupt, (int, int))                                                         \
    X(int, sigaltstack, (const stack_t *, stack_t *))                                        \
    X(int, sigprocmask, (int, const sigset_t *, sigset_t *))                                 \
    X(int, pthread_sigmask, (int, const sigset_t *, sigset_t *))                             \
    X(long, syscall, (long, long, long, long, long, long, long))                             \
    X(int, setuid, (uid_t))                                                                  \
    X(int, seteuid, (uid_t))                                                                 \
    X(int, setreuid, (uid_t, uid_t))                                                         \
    X(int, setresuid, (uid_t, uid_t, uid_t))                                                 \
    X(int, chroot, (const char *))                                                           \
    HOOKED_SYSTEM_V(X) HOOKED_C11(X) HOOKED_FORK(X) HOOKED_EXECVEAT(X) HOOKED_DYNAMIC(X)

#endif
