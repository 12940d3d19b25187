/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/deliver/gcda_flush.h"

#include "base/checksum.h"
#include "runtime/deliver/sweep.h"
#include "runtime/os/limits.h"
#include "store/path.h"

#include <errno.h>
#include <string.h>

/* The path of two different objects, or null. Sorts hashes as if they were top-N values. */
static const char *find_shared_path(const struct gcda_flush *flush)
{
    const struct targets *targets = flush->targets;
    const struct account *accounts = flush->run->ledger.accounts;
    struct tally_value *keys =
        SCRATCH_ARRAY(flush->adder.scratch, struct tally_value, targets->count);
    for (size_t i = 0; keys && i < targets->count; i++) {
        struct span path = {(const uint8_t *)targets->each[i].path, strlen(targets->each[i].path)};
        keys[i] = (struct tally_value){.value = (int64_t)checksum(path), .count = (int64_t)i};
    }
    if (keys)
        tally_sort_values(keys, targets->count);
    for (size_t i = 1; keys && i < targets->count; i++)
        if (keys[i].value == keys[i - 1].value &&
            accounts[keys[i].count].id != accounts[keys[i - 1].count].id)
            return targets->each[keys[i].count].path;
    return NULL;
}

static void report_other_build(const struct gcda_flush *flush, const char *path)
{
    const char *shared = find_shared_path(flush);
    if (shared)
        log_error(0,
                  "%s: two objects of this program share this file, so one loses its counts; "
                  "compile sources of the same name separately, to objects of different names",
                  shared);
    else
        log_error(0,
                  "%s: replaced, with any others like it, because it was from another build; "
                  "delete the .gcda files when you recompile",
                  path);
}

static bool is_about_locks(int error)
{
    return error == ETIMEDOUT || error == ENOLCK;
}

static void note_failure(struct gcda_flush *flush, const char *path, int error)
{
    flush->has_met_lock |= is_about_locks(error);
    if (!flush->error || (is_about_locks(flush->error) && !is_about_locks(error))) {
        flush->error = error;
        flush->failed_path = path;
    }
}

/* Returns EMFILE, to be called again, or 0. */
static int add_account(struct gcda_flush *flush, size_t index)
{
    struct ledger *ledger = &flush->run->ledger;
    struct account *account = &ledger->accounts[index];
    struct table table;
    account_table(account, &table);
    struct addition addition = {.target = index,
                                .path = flush->targets->each[index].path,
                                .table = &table,
                                .counts = account->unwritten,
                                .summary = ledger_unwritten_summary(ledger, account)};
    int error = gcda_add(&flush->adder, &addition);
    if (error == EMFILE)
        return error;
    if (error && (ledger_has_unwritten(ledger, account) || !is_about_locks(error)))
        note_failure(flush, addition.path, error);
    if (error || addition.outcome == ADDITION_POSTPONED)
        return 0;
    ledger_mark_written(ledger, account);
    flush->written++;
    if (addition.outcome == ADDITION_REPLACED_BUILD && !flush->has_replaced_build) {
        flush->has_replaced_build = true;
        report_other_build(flush, addition.path);
    }
    return 0;
}

static int add_accounts(void *context)
{
    struct gcda_flush *flush = context;
    for (; flush->done < flush->targets->count; flush->done++)
        if (add_account(flush, flush->done))
            return EMFILE;
    return 0;
}

static void begin(struct gcda_flush *flush)
{
    flush->adder = (struct gcda_adder){.scratch = &flush->run->ledger.scratch,
                                       .timeout_ms = flush->run->settings.lock_timeout_ms,
                                       .stage = flush->stage,
                                       .largest_arc = flush->run->ledger.largest_arc,
                                       .replaces_before = INT64_MAX,
                                       .is_only_thread = machine_has_one_thread(),
                                       .report_damage = report_damaged_gcda};
}

static void end(struct gcda_flush *flush)
{
    if (flush->done < flush->targets->count)
        note_failure(flush, flush->targets->each[flush->done].path, EMFILE);
    log_verbose("flushed %zu objects to their .gcda files", flush->written);
}

struct journalling {
    struct gcda_flush *flush;
    struct journal journal;
    bool has_begun;
};

static int add_with_journal(int fd, void *context)
{
    struct journalling *journalling = context;
    struct journal *journal = &journalling->journal;
    journal->fd = fd;
    int error = journal_read(journal, true);
    journalling->has_begun |= !error;
    if (!error)
        error = add_accounts(journalling->flush);
    journal_close(journal);
    return error;
}

int gcda_flush_with_journal(struct gcda_flush *flush, size_t journalled)
{
    struct live_file *live = &flush->run->live;
    struct scratch *scratch = &flush->run->ledger.scratch;
    const char **paths = SCRATCH_ARRAY(scratch, const char *, journalled);
    if (!paths)
        return ENOMEM;
    for (size_t i = 0; i < journalled; i++)
        paths[i] = flush->targets->each[i].path;
    struct journalling journalling = {.flush = flush,
                                      .journal = {.file_id = live->id,
                                                  .offset = live->journal_offset,
                                                  .count = journalled,
                                                  .paths = paths,
                                                  .scratch = scratch}};
    begin(flush);
    flush->adder.journal = &journalling.journal;
    int error = live_with_file(live, add_with_journal, &journalling);
    flush->adder.journal = NULL;
    if (!journalling.has_begun)
        return error;
    end(flush);
    return 0;
}

void gcda_flush_without_journal(struct gcda_flush *flush)
{
    begin(flush);
    run_despite_limits(add_accounts, flush);
    end(flush);
}

void gcda_flush_report(const struct gcda_flush *flush, const char *leftover)
{
    struct scratch *scratch = &flush->run->ledger.scratch;
    const char *path = flush->failed_path;
    int error = flush->error;
    const char *folder = leftover ? path_quote(scratch, leftover_folder(leftover, scratch)) : NULL;
    const char *lock_cause =
        error == ETIMEDOUT ? "another process holds its lock" : "locks do not work here";
    if (is_about_locks(error) && leftover)
        log_warning(0, "%s: %s, so the counts are in %s; add them with: arctally-merge %s", path,
                    lock_cause, leftover, folder);
    else if (is_about_locks(error))
        log_error(0,
                  "%s: counts were not written: %s, and no .dyn could be made beside it; "
                  "set ARCTALLY_DIR to a writable folder",
                  path, lock_cause);
    else if (error == EINVAL || error == EISDIR || error == ENXIO)
        log_error(0, "%s: not a regular file, so counts were not written; remove it", path);
    else if (leftover)
        log_error(error,
                  "%s: counts were not written: %m; they are kept in %s, so make room or grant "
                  "access, and add them with: arctally-merge %s",
                  path, leftover, folder);
    else if (error == EMFILE)
        log_error(error, "counts were not written: %m; raise the limit with ulimit -n");
    else
        log_error(error,
                  "%s: counts were not written: %m; make room or grant access there, or choose "
                  "another place with GCOV_PREFIX",
                  path);
}
