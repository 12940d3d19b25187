/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/deliver/sweep.h"

#include "base/pages.h"
#include "leftover/leftover.h"
#include "runtime/os/limits.h"
#include "store/listing.h"
#include "store/path.h"

#include <errno.h>
#include <string.h>

/* A sweep gives up after so many files in use, or the runs of a large job would each look at all
 * the others'; and after a few that it cannot deliver, since the rest will be the same. */
enum { MOST_BUSY_AT_START = 8, MOST_BUSY_AT_END = 256, MOST_STUCK = 4 };

enum { TIMEOUT_AT_START_MS = 100, MOST_PILED_UP = 256 };

struct sweep {
    const struct run *run;
    const struct leftover_names *names;
    unsigned timeout_ms, most_busy;
    struct scratch *scratch; /* For the listing. */
    struct scratch work;     /* For one leftover, which may be large. */
    size_t busy, stuck, unseen;
};

void report_damaged_gcda(const char *path, const struct cursor *damage, const char *new_path)
{
    log_error(0,
              "%s: damaged at byte %zu (%s), so it was %s%s and started again with this run; "
              "repeat the earlier runs",
              path, damage->error_offset, damage->error, new_path ? "moved to " : "overwritten",
              new_path ? new_path : "");
}

/* Other programs may have the same first object, and so the same names for their leftovers. */
static bool is_of_earlier_build(const struct leftover *leftover, const struct run *run)
{
    return leftover->targets.count && leftover->dyn.build != run->build &&
           strcmp(leftover->targets.module, run->module_path) == 0;
}

static int set_aside(struct leftover *leftover)
{
    const char *new_path;
    int error = leftover_set_aside(leftover, &new_path);
    if (!error)
        log_warning(0,
                    "%s: damaged at byte %zu (%s), so the counts of a killed run are left out; "
                    "remove it",
                    new_path, leftover->damage.error_offset, leftover->damage.error);
    return error;
}

static int take(struct sweep *sweep, const char *path)
{
    scratch_clear(&sweep->work);
    struct leftover leftover = {
        .path = path, .scratch = &sweep->work, .timeout_ms = sweep->timeout_ms, .only_own = true};
    int error = path ? leftover_open(&leftover, LEFTOVER_TO_TAKE) : ENOMEM;
    bool is_busy = error == EBUSY || error == ETIMEDOUT, is_gone = error == ENOENT;
    if (error == EBADMSG)
        error = set_aside(&leftover);
    else if (error == ENOEXEC || (!error && is_of_earlier_build(&leftover, sweep->run)))
        error = leftover_drop(&leftover);
    else if (!error)
        error = leftover_deliver(&leftover, report_damaged_gcda);
    if (path)
        leftover_close(&leftover);

    if (!error)
        log_verbose("took the leftover %s", path);
    if (error == ETIMEDOUT && !is_busy)
        sweep->timeout_ms = 0;
    sweep->busy += is_busy;
    sweep->stuck += error && !is_busy && !is_gone;
    return error;
}

static int take_overflow(struct sweep *sweep)
{
    const char *folder = sweep->names->overflow;
    struct listing listing;
    int error = listing_open(&listing, folder, sweep->scratch);
    if (error)
        return error;
    for (const char *name; error != EMFILE && (name = listing_next(&listing));) {
        if (!leftover_is_overflow_name(name))
            continue;
        if (sweep->busy >= sweep->most_busy || sweep->stuck + sweep->unseen >= MOST_PILED_UP)
            break;
        struct scratch_mark mark = scratch_mark(sweep->scratch);
        if (sweep->stuck < MOST_STUCK)
            error = take(sweep, PATH_JOIN(sweep->scratch, folder, name));
        else
            sweep->unseen++;
        scratch_rewind(sweep->scratch, mark);
    }
    listing_close(&listing);
    if (!sweep->busy && !sweep->stuck)
        file_remove_folder(folder); /* A process was killed just after it had made it. */
    return error;
}

static int take_all(void *context)
{
    struct sweep *sweep = context;
    sweep->busy = sweep->stuck = sweep->unseen = 0;
    return take(sweep, sweep->names->first) == EMFILE ? EMFILE : take_overflow(sweep);
}

enum sweep_result sweep_leftovers(const struct run *run, const struct leftover_names *names,
                                  enum sweep_time time, struct scratch *scratch)
{
    struct sweep sweep = {.run = run,
                          .names = names,
                          .timeout_ms = run->settings.lock_timeout_ms,
                          .most_busy = time == SWEEP_AT_END ? MOST_BUSY_AT_END : MOST_BUSY_AT_START,
                          .scratch = scratch,
                          .work.source = &pages_source};
    if (time == SWEEP_AT_START && sweep.timeout_ms > TIMEOUT_AT_START_MS)
        sweep.timeout_ms = TIMEOUT_AT_START_MS;
    run_despite_limits(take_all, &sweep);
    scratch_release(&sweep.work);
    if (sweep.stuck + sweep.unseen >= MOST_PILED_UP)
        return SWEEP_LEFT_TOO_MANY;
    return sweep.busy || sweep.stuck ? SWEEP_LEFT_SOME : SWEEP_LEFT_NONE;
}
