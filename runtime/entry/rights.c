/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Lets the modules prepare before the process gives up its user, its root folder, or the right to
 * make files longer. */
#include "base/system.h"
#include "runtime/entry/hooks.h"
#include "runtime/life/process.h"

#include <sys/resource.h>

static const uid_t UNCHANGED = (uid_t)-1;

/* Root that keeps a way back gives nothing away. */
static void before_becoming(uid_t user, bool is_for_good)
{
    uid_t present = (uid_t)SYSTEM(geteuid);
    if (user != UNCHANGED && user != present && user != 0)
        process_before_losing_rights(present == 0 && is_for_good ? user : UNCHANGED);
}

int hook_setuid(uid_t user)
{
    before_becoming(user, true);
    return NEXT(setuid)(user);
}

int hook_seteuid(uid_t effective)
{
    before_becoming(effective, false);
    return NEXT(seteuid)(effective);
}

int hook_setreuid(uid_t real, uid_t effective)
{
    before_becoming(effective, real == effective);
    return NEXT(setreuid)(real, effective);
}

int hook_setresuid(uid_t real, uid_t effective, uid_t saved)
{
    before_becoming(effective, real == effective && saved == effective);
    return NEXT(setresuid)(real, effective, saved);
}

int hook_chroot(const char *folder)
{
    process_before_losing_rights(UNCHANGED);
    return NEXT(chroot)(folder);
}

/* The new limit is not read, since a bad pointer must give EFAULT. */
static void before_limiting(pid_t pid, int resource, const void *limit)
{
    if (resource == RLIMIT_FSIZE && limit && (!pid || pid == SYSTEM(getpid)))
        process_before_losing_rights(UNCHANGED);
}

int hook_setrlimit(int resource, const void *limit)
{
    before_limiting(0, resource, limit);
    return NEXT(setrlimit)(resource, limit);
}

int hook_prlimit(pid_t pid, int resource, const void *limit, void *old)
{
    before_limiting(pid, resource, limit);
    return NEXT(prlimit)(pid, resource, limit, old);
}

#ifdef __GLIBC__

int hook_setrlimit64(int resource, const void *limit)
{
    before_limiting(0, resource, limit);
    return NEXT(setrlimit64)(resource, limit);
}

int hook_prlimit64(pid_t pid, int resource, const void *limit, void *old)
{
    before_limiting(pid, resource, limit);
    return NEXT(prlimit64)(pid, resource, limit, old);
}

#endif
