/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Flush, reset and label on request, for C and C++.
 *
 * All act on every instrumented module of the process, may be repeated, keep errno, and are safe
 * on any thread and in any signal handler. In a program without arctally's runtime they do nothing,
 * so the build with -fprofile-use can compile the very same source. */
#ifndef ARCTALLY_H
#define ARCTALLY_H

#ifdef __cplusplus
extern "C" {
#endif

void __arctally_flush(void) __attribute__((__weak__, __visibility__("default")));
void __arctally_reset(void) __attribute__((__weak__, __visibility__("default")));
void __arctally_label(const char *) __attribute__((__weak__, __visibility__("default")));

/* The test for the runtime stays out of the caller's profile. Callers see an alias, since
 * -fprofile-use warns of a direct call to a function that has no counts. */
#define ARCTALLY_REQUEST_(name, parameters, arguments)                                            \
    static void name##_ parameters __asm__(#name "_");                                            \
    static                                                                                        \
        __attribute__((__noinline__, __no_profile_instrument_function__)) void name##_ parameters \
    {                                                                                             \
        if (__##name)                                                                             \
            __##name arguments;                                                                   \
    }                                                                                             \
    static void name parameters __attribute__((__alias__(#name "_"), __unused__))

/* void arctally_flush(void): writes what was counted since the last flush. Counting goes on. */
ARCTALLY_REQUEST_(arctally_flush, (void), ());

/* void arctally_reset(void): drops what this process has counted since its last flush. */
ARCTALLY_REQUEST_(arctally_reset, (void), ());

/* void arctally_label(const char *name): gives the counts from now on to that label, on all threads
 * and in the children to come. NULL returns to the process's own, which is its ARCTALLY_LABEL. The
 * name is copied, and may have 1,023 bytes. Only a spool keeps labels. */
ARCTALLY_REQUEST_(arctally_label, (const char *__text), (__text));

#undef ARCTALLY_REQUEST_

#ifdef __cplusplus
}
#endif

#endif
