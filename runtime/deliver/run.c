/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/deliver/run.h"

#include "base/system.h"
#include "env/job.h"
#include "runtime/count/reading.h"
#include "runtime/live/cells.h"
#include "runtime/live/guest.h"
#include "runtime/live/parked.h"
#include "runtime/modules/sections.h"
#include "runtime/os/variables.h"
#include "runtime/stock/objects.h"

#include <string.h>

const struct environment run_environment = {variable_value, log_warning, log_error};

bool run_identify(struct run *run)
{
    run->identity.label = run->settings.label;
    run->identity.pid = SYSTEM(getpid);
    run->identity.started = system_time();
    return job_identify(&run->identity, &run_environment, &run->lasting) && run->identity.module;
}

void run_restart_labels(struct run *run)
{
    const struct registry *registry = run->shards.registry;
    if (!registry->has_labels)
        return;
    labels_release(&run->labels);
    memcpy(run->settings.label, registry->labels.now, sizeof run->settings.label);
}

struct identity run_identity_at(const struct run *run, enum ending ending, int detail)
{
    struct identity identity = run->identity;
    identity.written = system_time();
    identity.ending = ending;
    identity.detail = detail;
    return identity;
}

/* It is address space only, until it is used. */
void run_reserve_memory(struct run *run)
{
    enum { BASE = 1 << 20, PER_OBJECT = 1024, PER_UNIT = 64, PER_COUNTER = 4 * sizeof(uint64_t) };
    scratch_reserve(&run->ledger.spare, BASE + module_object_count() * PER_OBJECT +
                                            module_unit_count() * PER_UNIT +
                                            module_counter_words() * PER_COUNTER);
}

static bool read_stock(struct account *account, size_t index, struct scratch *scratch)
{
    struct stock_object object;
    account->now = SCRATCH_ARRAY(scratch, struct tally, 1);
    if (!account->now || !stock_object(index, &object))
        return false;
    account->id = object.id;
    account->table = object.table;
    return stock_read(index, account->now, scratch);
}

bool run_read_counters(struct run *run)
{
    struct scratch *scratch = ledger_spare(&run->ledger);
    size_t own_count = module_object_count(), count = own_count + stock_object_count();
    struct account *accounts = SCRATCH_ARRAY(scratch, struct account, count);
    struct tally *tallies = shards_read(&run->shards, scratch);
    const struct tally *inherited =
        run->inheritance.bytes ? parked_tallies(&run->shards, run->inheritance, scratch) : NULL;
    if (!accounts || !tallies || (run->inheritance.bytes && !inherited))
        return false;
    for (size_t i = 0; i < own_count; i++)
        accounts[i] = (struct account){
            .id = module_object_id(i), .table = module_object_table(i), .now = &tallies[i]};
    for (size_t i = own_count; i < count; i++)
        if (!read_stock(&accounts[i], i - own_count, scratch))
            return false;

    if (!ledger_enter(&run->ledger, accounts, count, own_count))
        return false;
    if (inherited)
        ledger_inherit(&run->ledger, inherited);
    run->inheritance = (struct span){0};
    return true;
}

bool run_is_in_parents_shard(struct run *run)
{
    const struct shard *shard = shard_of_thread(&run->shards);
    return shard && shard->memory == SHARD_OF_PARENT;
}

bool run_is_all_in_file(struct run *run)
{
    return !stock_object_count() && live_has_all_shards(&run->live, ledger_spare(&run->ledger));
}

bool run_flush_as_guest(struct run *run, bool is_last)
{
    bool has_others = stock_object_count() || !shards_section_is_blank(ledger_spare(&run->ledger));
    for (const struct shard *shard = shards_newest(&run->shards); shard->next; shard = shard->next)
        has_others |= shard_is_deliverable(shard);
    if (is_last)
        guest_end(&run->live);
    else
        guest_flush(&run->live);
    return !has_others;
}

static void set_summaries_written(struct ledger *ledger, struct gcda_summary summary)
{
    ledger->first_summary = summary;
    for (size_t i = 0; i < ledger->own_count; i++)
        ledger->accounts[i].summary_written = summary;
}

bool run_withdraw_from_file(struct run *run)
{
    bool had_run = run->live.has_guest_run, has_withdrawn = guest_withdraw(&run->live);
    if (has_withdrawn && had_run)
        set_summaries_written(&run->ledger, (struct gcda_summary){0});
    return has_withdrawn;
}

void run_return_to_file(struct run *run, bool is_written)
{
    struct ledger *ledger = &run->ledger;
    if (is_written) {
        if (guest_return(&run->live, RETURN_EMPTY) && run_read_counters(run))
            ledger_reset(ledger);
    } else if (ledger->own_count && ledger->accounts[0].summary_written.runs) {
        guest_return(&run->live, RETURN_WITH_COUNTS);
    } else {
        guest_return(&run->live, RETURN_WITH_RUN);
        set_summaries_written(ledger, RUN_ALREADY_COUNTED);
    }
}

void run_report_no_memory(void)
{
    log_error(ENOMEM, "cannot gather the counts: %m; raise the limit with ulimit -v");
}
