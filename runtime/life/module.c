/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/life/module.h"

#include "base/pages.h"
#include "base/system.h"
#include "runtime/count/reading.h"
#include "runtime/count/values.h"
#include "runtime/live/backing.h"
#include "runtime/live/cells.h"
#include "runtime/live/guest.h"
#include "runtime/live/rescue.h"
#include "runtime/modules/sections.h"
#include "runtime/os/variables.h"
#include "runtime/stock/objects.h"
#include "store/path.h"

struct module this_module;
REGISTRY_NOTE(this_module);

struct log *const own_log = &this_module.log;
struct shards *const own_shards = &this_module.run.shards;

static struct run *const run = &this_module.run;
static struct destination *const destination = &this_module.destination;

static void flush(const struct flush_cause *cause)
{
    if (cause->ending == ENDING_SIGNAL)
        variables_distrust_memory();
    destination->calls->flush(destination, cause);
    if (cause->ending == ENDING_FLUSH)
        run_reserve_memory(run);
}

static bool read_counters(void)
{
    bool has_read = run_read_counters(run);
    if (!has_read)
        run_report_no_memory();
    return has_read;
}

/* The process lives on after a flush that expected its end: an exec has failed, say. */
static void resume(void)
{
    live_check(&run->live);
    if (run->live.state == LIVE_GUEST || !read_counters())
        return;
    if (run->live.state == LIVE_ABSENT)
        destination->calls->open(destination, OPEN_AGAIN);
    else
        destination->calls->update(destination);
    run_reserve_memory(run);
}

static void reset(void)
{
    live_check(&run->live);
    if (destination->calls->cut)
        destination->calls->cut(destination, CUT_FOR_RESET);
    guest_reset(&run->live);
    shards_clear_bits(&run->shards);
    stock_clear_bits();
    if (!read_counters())
        return;
    ledger_reset(&run->ledger);
    if (live_state_is_own_run(run->live.state))
        destination->calls->update(destination);
    run_reserve_memory(run);
}

static void relabel(void)
{
    if (!destination->calls->cut)
        return;
    live_check(&run->live);
    destination->calls->cut(destination, CUT_FOR_LABEL);
}

/* The child starts from zero, as a run of its own. It keeps the parent's file open until it has one
 * itself. `lock_was_held` says that another thread may have been changing the scratches. */
static void after_fork(bool lock_was_held)
{
    live_drop_cells_ahead(&run->live);
    shards_after_fork(&run->shards);
    values_drop_call_sites(&run->shards);
    stock_after_fork();
    if (lock_was_held) {
        run->ledger = (struct ledger){0};
        run->labels = (struct labels){0};
        destination->scratch = run->lasting = (struct scratch){.source = &pages_source};
    }
    run->inheritance = (struct span){0};
    ledger_restart(&run->ledger, (struct gcda_summary){0});
    run_reserve_memory(run);

    struct live_file parents = run->live;
    run->live.state = LIVE_ABSENT;
    run->live.shared = NULL;
    run_restart_labels(run);
    struct identity identity = run->identity;
    if (!run_identify(run))
        run->identity = identity;
    bool may_be_guest = live_state_after(parents.state, LIVE_LACK_FILE) == LIVE_GUEST;
    destination->calls->open(destination, may_be_guest ? OPEN_OR_BE_GUEST : OPEN_AFTER_FORK);
    if (run->live.state == LIVE_ABSENT && may_be_guest) {
        run->live = parents;
        if (guest_begin(&run->live))
            ledger_restart(&run->ledger, RUN_ALREADY_COUNTED);
        else
            live_close(&run->live);
    } else {
        live_close(&parents);
    }
}

static void before_losing_rights(uid_t user)
{
    if (live_state_takes_shards(run->live.state)) {
        live_stow(&run->live);
        live_add_spare_cells(&run->live);
    }
    if (destination->calls->give_to_user && user != (uid_t)-1)
        destination->calls->give_to_user(destination, user);
}

static void forget_addresses(uintptr_t start, size_t size)
{
    live_check(&run->live);
    values_forget_addresses(&run->shards, start, size);
}

static bool rescue_page(uintptr_t address)
{
    return live_rescue_page(&run->live, address);
}

void module_flush(enum ending ending, int detail)
{
    struct flush_cause cause = registry_flush_cause(this_module.member.registry, ending, detail);
    flush(&cause);
}

static void leave(void)
{
    module_flush(ENDING_UNLOAD, 0);
    module_stop();
}

void module_prepare(char **environment)
{
    static const struct member_calls calls = {
        flush,       resume, reset, relabel, after_fork, before_losing_rights, forget_addresses,
        rescue_page, leave,
    };
    struct member *member = &this_module.member;
    member->calls = &calls;
    this_module.log.settings = &run->settings;
    registry_find(member);
    this_module.log.history = &member->registry->log;
    variables_use(environment);
    settings_read(&run->settings, &run_environment, module_directory());
    shards_prepare(&run->shards);
}

void module_start(void)
{
    struct member *member = &this_module.member;
    run->lasting.source = destination->scratch.source = &pages_source;
    destination->run = run;
    destination->calls = run->settings.spool ? &spool_calls : &direct_calls;
    ledger_restart(&run->ledger, (struct gcda_summary){0});
    run_reserve_memory(run);
    live_start(&run->live, &run->shards, run->settings.spool != NULL);
    shards_start(&run->shards, member->registry, &run->live.backing);

    run->file = &member->file;
    run_restart_labels(run);
    run->build = module_build_id(member->file.build_id);
    run->identity.module = PATH_JOIN(&run->lasting, member->file.name);
    run->module_path = path_absolute(&run->lasting, run->identity.module);
    if (!run_identify(run) || !run->module_path) {
        run->identity = (struct identity){"", "", "", "", "", .rank = -1, .pid = SYSTEM(getpid)};
        run->module_path = "";
    }
    destination->calls->open(destination, OPEN_AT_START);
    variables_use(NULL);
    registry_join(member);
}

void module_stop(void)
{
    registry_leave(&this_module.member);
    this_module.log.history = NULL;
    live_release(&run->live);
    ledger_release(&run->ledger);
    labels_release(&run->labels);
    scratch_release(&destination->scratch);
    scratch_release(&run->lasting);
}
