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

/* Keeps these functions and their tests out of the caller's profile. */
#define ARCTALLY_UNCOUNTED_ \
    __attribute__((__noinline__, __unused__, __no_profile_instrument_function__))

/* Writes what was counted since the last flush. Counting goes on. */
static ARCTALLY_UNCOUNTED_ void arctally_flush(void)
{
    if (__arctally_flush)
        __arctally_flush();
}

/* Drops what this process has counted since its last flush. */
static ARCTALLY_UNCOUNTED_ void arctally_reset(void)
{
    if (__arctally_reset)
        __arctally_reset();
}

#undef ARCTALLY_UNCOUNTED_

#ifdef __cplusplus
}
#endif

#endif
