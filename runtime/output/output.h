/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* How this module's counts leave the process: into .gcda files, or into a .dyn in the spool.
 *
 * All of it is async-signal-safe. Call it with the registry's lock held and signals blocked, and
 * never in a vfork child. It may change errno, needs about 16 KB of stack, and calls libc functions
 * that are cancellation points. Failures go to the log; counts that could not be written are kept
 * for the next flush. A SIGXFSZ that its own writes raise is taken back. */
#ifndef ARCTALLY_RUNTIME_OUTPUT_OUTPUT_H
#define ARCTALLY_RUNTIME_OUTPUT_OUTPUT_H

/* Why counts are written. A .dyn records it as the way its process ended. */
enum output_cause {
    OUTPUT_REQUEST, /* The program or the dump signal asked, and the process goes on. */
    OUTPUT_EXIT,    /* Any kind of exit. The detail is the status, or -1 if it is not known. */
    OUTPUT_SIGNAL,  /* The detail is the signal that is about to end the process. */
    OUTPUT_EXEC,
    OUTPUT_UNLOAD, /* dlclose. */
};

/* Once, after settings_read and before any counted code. It calls shards_start. */
void output_start(void);

/* Writes what was counted since the last flush. It may be repeated, whatever the cause was.
 *
 * For any cause but OUTPUT_REQUEST, spool mode gives up its file: later counts stay in memory until
 * output_resume or the next flush. */
void output_flush(enum output_cause cause, int detail);

/* The process lives on after a flush that expected its end: an exec failed, say. */
void output_resume(void);

/* Drops what was counted since the last flush. It calls module_clear_bits and stock_clear_bits. */
void output_reset(void);

/* In a forked child, before it runs any counted code: it starts from zero, as a run of its own.
 * It calls shards_after_fork and stock_after_fork. Another thread of the parent may have been in
 * any of these functions at the fork. */
void output_after_fork(void);

/* After the last flush at dlclose, and before shards_stop and stock_stop: gives back all memory. */
void output_stop(void);

#endif
