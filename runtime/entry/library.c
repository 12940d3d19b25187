/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The start and end of a shared library. It hooks nothing. */
#include "base/pages.h"
#include "runtime/count/values.h"
#include "runtime/entry/bus_guard.h"
#include "runtime/entry/start.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"
#include "runtime/stock/objects.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
enum { IS_GLIBC = true };
#else
enum { IS_GLIBC = false };
#endif

static struct member *const member = &this_module.member;

/* The oldest member's handler is the first to run, and does the work of all. */
static void after_fork(void)
{
    if (member->registry && member->registry->members == member)
        process_after_fork();
}

static void start_guard(void *unused)
{
    (void)unused;
    bus_guard_start();
}

/* musl starts libraries before their executable, which may yet turn out to be instrumented. */
static void join_plain_host(void)
{
    on_fork(NULL, after_fork);
    if (IS_GLIBC && this_module.run.settings.dump_signal && member->registry->members == member)
        log_warning(0, "ARCTALLY_DUMP_SIGNAL is ignored, since the executable is not instrumented; "
                       "link it with arctally, or set ARCTALLY_DIR");
}

void __arctally_start(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv, (void)environment; /* Only glibc passes them. */
    int saved_errno = errno;
    module_prepare(environ);
    this_module.was_loaded_during_exit = process_state_is_exiting(member->registry->state);
    process_exclusively(start_guard, NULL);
    process_join();
    if (!member->registry->is_hooked)
        join_plain_host();
    errno = saved_errno;
}

FIRST_CONSTRUCTOR(__arctally_start);

static void unload(void *unused)
{
    (void)unused;
    module_flush(ENDING_UNLOAD, 0);
    module_stop();
    values_drop_call_sites(own_shards);
    shards_stop(own_shards);
    stock_stop(pages_put);
}

/* Our code may still run, so this keeps the addresses and gives back only the pages. Those that
 * another thread may be using go only when the system is short of memory. */
static void abandon(void *memory, size_t size, bool is_idle)
{
    enum { WHEN_SHORT = 8 }; /* MADV_FREE, which old headers lack. */
    SYSTEM(madvise, memory, size, is_idle ? MADV_DONTNEED : WHEN_SHORT);
}

static void abandon_values(void *memory, size_t size)
{
    abandon(memory, size, machine_has_one_thread());
}

static void abandon_shards(struct shards *shards)
{
    for (struct shard *shard = shards_newest(shards); shard; shard = shard->next) {
        bool is_idle = !shard_is_busy(shards, shard);
        if (shard == &shards->section)
            abandon(shard->pool, shard_pool_used(shard), machine_has_one_thread());
        else if (shard->memory == SHARD_PRIVATE)
            abandon(shard->counters, shard->reserved, is_idle);
        else if (is_idle) /* The mapping would keep the file's lock, and its blocks. */
            shard_detach(shards, shard);
    }
    if (machine_has_one_thread())
        values_drop_call_sites(shards);
}

static void leave_host(void *must_fail)
{
    module_flush(ENDING_EXIT, -1);
    *(bool *)must_fail = log_demands_failure();
    bus_guard_stop();
    module_stop();
    abandon_shards(own_shards);
    stock_stop(abandon_values);
}

/* In a host that is not instrumented, nothing tells an exit from a dlclose. */
static void finish_unhosted(struct registry *registry, bool *must_fail)
{
    process_exclusively(leave_host, must_fail);
    if (registry->members || registry->lies_in_library)
        return;
    if (machine_has_one_thread())
        pages_put(registry, sizeof *registry);
    else
        abandon(registry->stack, sizeof registry->stack, false);
}

/* musl unloads nothing, so this is an exit; but nothing of ours can run after the destructors.
 * The last module to finish writes what those have counted in the others. */
static void finish_in_place(void *must_fail)
{
    const struct registry *registry = member->registry;
    member->has_run_destructors = true;
    const struct member *unfinished = registry->members;
    while (unfinished && unfinished->has_run_destructors)
        unfinished = unfinished->next;
    struct flush_cause cause = registry_flush_cause(registry, ENDING_EXIT, -1);
    for (const struct member *each = registry->members; each; each = each->next)
        if (each == member || !unfinished)
            each->calls->flush(&cause);
    *(bool *)must_fail = log_demands_failure();
}

static void finish(void)
{
    struct registry *registry = member->registry;
    bool must_fail = false;
    if (!registry)
        return;
    if (!registry->is_hooked)
        forget_fork_handlers();
    if (!process_is_own()) {
        bus_guard_stop();
        registry_leave(member);
    } else if (!IS_GLIBC) {
        process_exclusively(finish_in_place, &must_fail);
    } else if (!registry->is_hooked) {
        finish_unhosted(registry, &must_fail);
    } else if (process_state_is_exiting(registry->state) && !this_module.was_loaded_during_exit) {
        member->has_run_destructors = true; /* Later destructors may still call us. */
    } else {
        process_exclusively(unload, NULL);
    }
    if (must_fail)
        exit_with_failure();
}

LAST_DESTRUCTOR(finish);
