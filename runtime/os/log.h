/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The runtime's messages: whole lines that begin "arctally: ", each in one write, to standard error
 * or appended to GCOV_ERROR_FILE.
 *
 * Formats know %s, %d, %u, %zu, %lld, %llu, %llx and %%, with no flags or widths, and have no final
 * newline. Async-signal-safe, on any thread. */
#ifndef ARCTALLY_RUNTIME_OS_LOG_H
#define ARCTALLY_RUNTIME_OS_LOG_H

#include "env/settings.h"

#include <stdint.h>

enum { LOG_CAUSES = 64 };

/* What all modules of a process have said. */
struct log_history {
    bool has_error;
    uint64_t causes[LOG_CAUSES]; /* Hashes. */
};

struct log {
    const struct settings *settings;
    struct log_history *history; /* Null while the module is not in the registry. */
};

/* Part of the module's state, which every layer may need and so none passes on. */
extern struct log *const own_log __attribute__((visibility("hidden")));

/* Something went wrong. A cause is a format together with an `error`, an errno value or 0, and each
 * cause is printed once in a process, whatever the other arguments. In the format, %m stands for
 * the text of `error`. With ARCTALLY_LOG=verbose repeats are printed too. */
void log_error(int error, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* The same, for what lost nothing and so does not count for GCOV_EXIT_AT_ERROR. */
void log_warning(int error, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* Printed only with ARCTALLY_LOG=verbose. */
void log_verbose(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Whether there was an error, and GCOV_EXIT_AT_ERROR asks for exit status 1. */
bool log_demands_failure(void);

#endif
