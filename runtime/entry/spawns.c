/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Hands an ignored dump signal on to the programs that libc starts by an exec of its own. */
#include "base/pages.h"
#include "runtime/entry/dispositions.h"
#include "runtime/entry/hooks.h"

#include <string.h>

static int spawn(hook_type_posix_spawn *next, pid_t *child, const char *path, const void *actions,
                 const void *attributes, char *const *arguments, char *const *environment)
{
    bool was_uncovered = dispositions_uncover_ignored();
    int error = next(child, path, actions, attributes, arguments, environment);
    if (was_uncovered)
        dispositions_cover_ignored();
    return error;
}

int hook_posix_spawn(pid_t *child, const char *path, const void *actions, const void *attributes,
                     char *const *arguments, char *const *environment)
{
    return spawn(NEXT(posix_spawn), child, path, actions, attributes, arguments, environment);
}

int hook_posix_spawnp(pid_t *child, const char *path, const void *actions, const void *attributes,
                      char *const *arguments, char *const *environment)
{
    return spawn(NEXT(posix_spawnp), child, path, actions, attributes, arguments, environment);
}

void *hook_popen(const char *command, const char *mode)
{
    bool was_uncovered = dispositions_uncover_ignored();
    void *stream = NEXT(popen)(command, mode);
    if (was_uncovered)
        dispositions_cover_ignored();
    return stream;
}

/* This waits for the command, and the signal must flush meanwhile. So the shell is told to ignore
 * it.
 */
int hook_system(const char *command)
{
    char trap[] = "trap '' NN; ", *digits = trap + sizeof "trap ''";
    int number = command ? dispositions_ignored_dump_signal() : 0;
    size_t size = number ? sizeof trap + strlen(command) : 0;
    char *longer = size ? pages_get(size) : NULL;
    if (!longer)
        return NEXT(system)(command);

    digits[0] = (char)(number < 10 ? ' ' : '0' + number / 10);
    digits[1] = (char)('0' + number % 10);
    memcpy(longer, trap, sizeof trap - 1);
    memcpy(longer + sizeof trap - 1, command, size - sizeof trap);
    int status = NEXT(system)(longer);
    pages_put(longer, size);
    return status;
}
