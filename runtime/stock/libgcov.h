/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* What code from stock GCC expects of libgcov: the functions it calls and the data it passes. */
#ifndef ARCTALLY_RUNTIME_STOCK_LIBGCOV_H
#define ARCTALLY_RUNTIME_STOCK_LIBGCOV_H

#include "format/gcov_info.h"

#include <sys/types.h>

/* GCC gives a top-N site three words, and leaves their use to the runtime. */
enum { GCOV_SITE_WORDS = 3, GCOV_SITE_VALUES = 32 };

struct gcov_site {
    int64_t total;
    uint64_t used;
    struct gcov_value {
        int64_t value, count;
    } * values;
};

void __gcov_init(struct gcov_info *info);
void __gcov_exit(void);

/* Objects hold their addresses, to say which kinds they have. Nothing calls them. */
void __gcov_merge_add(int64_t *counters, unsigned count);
void __gcov_merge_topn(int64_t *counters, unsigned count);
void __gcov_merge_ior(int64_t *counters, unsigned count);
void __gcov_merge_time_profile(int64_t *counters, unsigned count);

pid_t __gcov_fork(void);
int __gcov_execv(const char *path, char *const arguments[]);
int __gcov_execvp(const char *path, char *const arguments[]);
int __gcov_execve(const char *path, char *const arguments[], char *const environment[]);
int __gcov_execl(const char *path, const char *first, ...);
int __gcov_execlp(const char *path, const char *first, ...);
int __gcov_execle(const char *path, const char *first, ...);

/* For stock_stop: gives back the values of all sites. */
void gcov_release_values(void (*release)(void *, size_t));

#endif
