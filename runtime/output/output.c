/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/output.h"

#include "runtime/count/module.h"
#include "runtime/count/shard.h"
#include "runtime/count/values.h"
#include "runtime/libgcov/stock.h"
#include "runtime/output/direct.h"
#include "runtime/output/origin.h"
#include "runtime/output/spool.h"
#include "runtime/process/log.h"
#include "runtime/process/settings.h"

#include <errno.h>

static void report_no_memory(void)
{
    log_error(ENOMEM, "cannot gather the counts: %m; raise the limit with ulimit -v");
}

static bool open_ledger(struct ledger *ledger)
{
    bool opened = ledger_open(ledger);
    if (opened && settings.directory && !spool_declare_inheritance(ledger)) {
        scratch_release(&ledger->scratch);
        opened = false;
    }
    if (!opened)
        report_no_memory();
    return opened;
}

void output_start(void)
{
    origin_start();
    if (settings.directory)
        spool_start();
    else
        shards_start(NULL);
}

void output_flush(enum output_cause cause, int detail)
{
    static const enum ending endings[] = {
        [OUTPUT_REQUEST] = ENDING_FLUSH, [OUTPUT_EXIT] = ENDING_EXIT,
        [OUTPUT_SIGNAL] = ENDING_SIGNAL, [OUTPUT_EXEC] = ENDING_EXEC,
        [OUTPUT_UNLOAD] = ENDING_UNLOAD,
    };
    struct ledger ledger;
    if ((settings.directory && spool_park(endings[cause], detail)) || !open_ledger(&ledger))
        return;
    bool had_memory = settings.directory ? spool_flush(&ledger, endings[cause], detail)
                                         : direct_flush(&ledger, endings[cause], detail);
    if (!had_memory)
        report_no_memory();
    ledger_close(&ledger);
}

void output_resume(void)
{
    struct ledger ledger;
    if (!settings.directory || !open_ledger(&ledger))
        return;
    spool_update(&ledger, true);
    ledger_close(&ledger);
}

void output_reset(void)
{
    module_clear_bits();
    stock_clear_bits();
    struct ledger ledger;
    if (!open_ledger(&ledger))
        return;
    ledger_reset(&ledger);
    if (settings.directory)
        spool_update(&ledger, false);
    ledger_close(&ledger);
}

void output_after_fork(void)
{
    shards_after_fork();
    values_after_fork();
    stock_after_fork();
    ledger_forget();
    origin_after_fork();
    if (settings.directory)
        spool_after_fork();
}

void output_stop(void)
{
    if (settings.directory)
        spool_stop();
    ledger_forget();
}
