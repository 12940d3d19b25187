/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a command speaks: messages on stderr, its version, and its exit status.
 *
 * A message is one line that starts with the command's name, and gives the file, the cause and the
 * remedy. Control characters in it are escaped, so names can be passed as they are. Thread-safe. */
#ifndef ARCTALLY_CLI_DIAG_H
#define ARCTALLY_CLI_DIAG_H

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

void diag_error(const char *format, ...) PRINTF_LIKE(1, 2);
void diag_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void diag_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* An error with a pointer to --help. Returns STATUS_USAGE. */
int diag_usage(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same for getopt_long's '?' and ':'. Its list of options must start with ':'. */
int diag_bad_option(int result, char *const *argv);

/* Answers --version, on stdout. */
void diag_version(const char *command);

/* What main returns: `status`, or STATUS_FAILED with a message if stdout could not be written. */
int diag_finish(int status);

#endif
