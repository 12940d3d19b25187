/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Where the files of this folder get their variables, and where they send a complaint.
 *
 * The runtime and the commands read the environment with the same code, so they cannot disagree on
 * what it means. All of it is as async-signal-safe as these functions are. */
#ifndef ARCTALLY_ENV_ENVIRONMENT_H
#define ARCTALLY_ENV_ENVIRONMENT_H

struct environment {
    /* As getenv. */
    const char *(*variable)(const char *name);
    /* A message reads "CAUSE; REMEDY", and %m in it stands for `error`. After a warning the default
     * is used; after an error, counts go where they were not meant to. */
    void (*warn)(int error, const char *format, ...) __attribute__((format(printf, 2, 3)));
    void (*fail)(int error, const char *format, ...) __attribute__((format(printf, 2, 3)));
};

/* Null if the variable is unset or empty. */
static inline const char *environment_setting(const struct environment *environment,
                                              const char *name)
{
    const char *value = environment->variable(name);
    return value && *value ? value : (const char *)0;
}

#endif
