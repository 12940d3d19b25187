/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What libc's exec functions and libgcov's have in common. Async-signal-safe. */
#ifndef ARCTALLY_RUNTIME_ENTRY_EXEC_LIST_H
#define ARCTALLY_RUNTIME_ENTRY_EXEC_LIST_H

#include <stdarg.h>

/* The forms of execv and execve that stand behind the functions which take a list. */
struct exec_call {
    int (*plain)(const char *path, char *const arguments[]);
    int (*with_environment)(const char *path, char *const arguments[], char *const environment[]);
};

/* Gathers the list into a vector, and makes whichever call is set. */
int exec_list(struct exec_call call, const char *path, const char *first, va_list rest);

/* The body of a function like execl, whose named parameters are `path` and `first`. */
#define EXEC_LIST(...)                                                          \
    va_list rest;                                                               \
    va_start(rest, first);                                                      \
    int result = exec_list((struct exec_call){__VA_ARGS__}, path, first, rest); \
    va_end(rest);                                                               \
    return result

#endif
