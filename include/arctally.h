/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Flush and reset on request, for C and C++.
 *
 * Both act on every instrumented module of the process, may be repeated, keep errno, and are safe
 * on any thread and in any signal handler. In a program without arctally's runtime they do nothing,
 * so the build with -fprofile-use can compile the very same source. */
#ifndef ARCTALLY_H
#define ARCTALLY_H

#ifdef __cplusplus
extern "C" {
#endif

void __arctally_flush(void) __attribute__((__weak__, __visibility__("default")));
void __arctally_reset(void) __attribute__((__weak__, __visibility__("default")));

/* The test for the runtime stays out of the caller's profile. Callers see an alias, since
 * -fprofile-use warns of a direct call to a function that has no counts. */
#define ARCTALLY_REQUEST_(name)                                                                 \
    static void name##_(void) __asm__(#name "_");                                               \
    static __attribute__((__noinline__, __no_profile_instrument_function__)) void name##_(void) \
    {                                                                                           \
        if (__##name)                                                                           \
            __##name();                                                                         \
    }                                                                                           \
    static void name(void) __attribute__((__alias__(#name "_"), __unused__))

/* void arctally_flush(void): writes what was counted since the last flush. Counting goes on. */
ARCTALLY_REQUEST_(arctally_flush);

/* void arctally_reset(void): drops what this process has counted since its last flush. */
ARCTALLY_REQUEST_(arctally_reset);

#undef ARCTALLY_REQUEST_

#ifdef __cplusplus
}
#endif

#endif
