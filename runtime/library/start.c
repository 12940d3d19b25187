/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The start and end of a shared library. It hooks nothing and installs no signal handler. */
#include "base/pages.h"
#include "runtime/count/module.h"
#include "runtime/count/shard.h"
#include "runtime/libgcov/stock.h"
#include "runtime/process/life.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/registry.h"
#include "runtime/process/settings.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* Since glibc 2.32. */
extern char __libc_single_threaded __attribute__((weak));

#ifdef __GLIBC__
enum { IS_GLIBC = true };
#else
enum { IS_GLIBC = false };
#endif

static bool loaded_during_exit;

/* The oldest member's handler is the first to run, and does the work of all. */
static void after_fork(void)
{
    if (member.registry && member.registry->members == &member)
        process_after_fork();
}

static void leave(void)
{
    member.flush(OUTPUT_UNLOAD, 0);
    output_stop();
    registry_leave();
}

/* musl starts libraries before their executable, which may yet turn out to be instrumented. */
static void join_plain_host(void)
{
    pthread_atfork(NULL, NULL, after_fork); /* dlclose takes it back. */
    if (IS_GLIBC && settings.dump_signal && member.registry->members == &member)
        log_warning(0, "ARCTALLY_DUMP_SIGNAL is ignored, since the executable is not instrumented; "
                       "link it with arctally, or set ARCTALLY_DIR");
}

void __arctally_start(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv, (void)environment; /* Only glibc passes them. */
    int saved_errno = errno;
    member.leave = leave;
    if (life_begin(environ)) {
        loaded_during_exit = member.registry->exiting;
        if (!member.registry->hosted)
            join_plain_host();
    }
    errno = saved_errno;
}

LIFE_FIRST_CONSTRUCTOR(__arctally_start);

static void unload(void *unused)
{
    (void)unused;
    leave();
    shards_stop();
    stock_stop(pages_put);
}

/* Our code may still run, so this keeps the addresses and gives back only the pages. Those that
 * another thread may be using go only when the system is short of memory. */
static void abandon(void *memory, size_t size, bool is_idle)
{
    enum { WHEN_SHORT = 8 }; /* MADV_FREE, which old headers lack. */
    madvise(memory, size, is_idle ? MADV_DONTNEED : WHEN_SHORT);
}

static bool is_only_thread(void)
{
    return &__libc_single_threaded && __libc_single_threaded;
}

static void abandon_values(void *memory, size_t size)
{
    abandon(memory, size, is_only_thread());
}

static void abandon_shards(void)
{
    for (struct shard *shard = shards_first(); shard; shard = shard->next) {
        bool is_idle = shard == shard_current() || !shard_is_used(shard);
        if (shard->counters == module_counters())
            abandon(shard->pool, shard->pool_used, is_idle);
        else if (!shard->mapped)
            abandon(shard->counters, shard->reserved, is_idle);
        else if (is_idle) /* The mapping would keep the blocks of a file that has no name. */
            shard_detach(shard);
    }
}

static void leave_host(void *unused)
{
    (void)unused;
    member.flush(OUTPUT_EXIT, -1);
    life_fail_if_demanded();
    output_stop();
    registry_leave();
    abandon_shards();
    stock_stop(abandon_values);
}

/* In a host that is not instrumented, nothing tells an exit from a dlclose. */
static void finish_unhosted(struct registry *registry)
{
    process_exclusively(leave_host, NULL);
    if (registry->members)
        return;
    if (is_only_thread())
        pages_put(registry, sizeof *registry);
    else
        abandon(registry, sizeof *registry, false);
}

/* musl unloads nothing, so this is an exit; but nothing of ours can run after the destructors.
 * The last module to finish writes what those have counted in the others. */
static void finish_in_place(void *unused)
{
    (void)unused;
    member.finished = true;
    const struct member *unfinished = member.registry->members;
    while (unfinished && unfinished->finished)
        unfinished = unfinished->next;
    for (const struct member *each = member.registry->members; each; each = each->next)
        if (each == &member || !unfinished)
            each->flush(OUTPUT_EXIT, -1);
    life_fail_if_demanded();
}

static void finish(void)
{
    struct registry *registry = member.registry;
    if (!registry)
        return;
    int saved_errno = errno;
    if (!process_is_own())
        registry_leave();
    else if (!IS_GLIBC)
        process_exclusively(finish_in_place, NULL);
    else if (!registry->hosted)
        finish_unhosted(registry);
    else if (registry->exiting && !loaded_during_exit)
        member.finished = true; /* Later destructors may still call us. */
    else
        process_exclusively(unload, NULL);
    errno = saved_errno;
}

LIFE_LAST_DESTRUCTOR(finish);
