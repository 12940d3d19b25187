/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/direct.h"

#include "base/checksum.h"
#include "base/system.h"
#include "runtime/output/fallback.h"
#include "runtime/output/shelter.h"
#include "runtime/process/log.h"
#include "runtime/process/settings.h"
#include "store/path.h"
#include "store/replace.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct flush {
    struct ledger *ledger;
    struct scratch *scratch;
    bool is_last;
    unsigned timeout_ms;
    const char *prefix;
    unsigned strip;
    struct path_variables variables;
    size_t done;
    bool has_replaced_build;
    struct fallback fallback;
};

/* One object and its file. */
struct target {
    struct account *account;
    struct table table;
    struct gcda_summary more;
    struct replacement file;
    bool is_postponed;
};

/* As libgcov reads it, by atoi. */
static unsigned read_strip(void)
{
    const char *text = settings_variable("GCOV_PREFIX_STRIP");
    unsigned strip = 0;
    while (text && (*text == ' ' || *text == '\t' || *text == '+'))
        text++;
    for (; text && *text >= '0' && *text <= '9' && strip < UINT16_MAX; text++)
        strip = 10 * strip + (unsigned)(*text - '0');
    return strip;
}

static const char *path_of(const struct flush *flush, const struct table *table)
{
    const char *path = path_relocate(flush->scratch, table->gcda_path, flush->prefix, flush->strip);
    return path_expand(flush->scratch, path, &flush->variables);
}

/* The path of two different objects, or null. Sorts hashes as if they were top-N values. */
static const char *find_shared_path(const struct flush *flush)
{
    const struct ledger *ledger = flush->ledger;
    struct tally_value *keys = SCRATCH_ARRAY(flush->scratch, struct tally_value, ledger->count);
    struct table table;
    for (size_t i = 0; keys && i < ledger->count; i++) {
        account_table(&ledger->accounts[i], &table);
        struct span path = {(const uint8_t *)table.gcda_path, strlen(table.gcda_path)};
        keys[i] = (struct tally_value){.value = (int64_t)checksum(path), .count = (int64_t)i};
    }
    if (keys)
        tally_sort_values(keys, ledger->count);
    for (size_t i = 1; keys && i < ledger->count; i++) {
        const struct account *account = &ledger->accounts[keys[i].count];
        if (keys[i].value == keys[i - 1].value &&
            account->id != ledger->accounts[keys[i - 1].count].id) {
            account_table(account, &table);
            return path_of(flush, &table);
        }
    }
    return NULL;
}

static void report_other_build(struct flush *flush, const char *path)
{
    const char *shared = flush->has_replaced_build ? NULL : find_shared_path(flush);
    if (shared)
        log_error(0,
                  "%s: two objects of this program share this file, so one loses its counts; "
                  "compile sources of the same name separately, to objects of different names",
                  shared);
    else if (!flush->has_replaced_build)
        log_error(0,
                  "%s: replaced, with any others like it, because it was from another build; "
                  "delete the .gcda files when you recompile",
                  path);
    flush->has_replaced_build = true;
}

/* False if the file must be written anew. Another name for it, as in a backup made by linking, must
 * not see the change. */
static bool bump(struct target *target)
{
    struct gcda gcda;
    struct gcda_patch patches[2];
    if (target->file.status.st_nlink != 1 ||
        !gcda_glance(target->file.contents, &target->table, &gcda) ||
        !gcda_bump(&gcda, &target->table, target->more, patches))
        return false;
    for (size_t i = 0; i < 2; i++) {
        struct span bytes = {patches[i].bytes, sizeof patches[i].bytes};
        if (file_write(target->file.fd, bytes, patches[i].offset))
            return false;
    }
    return true;
}

static int commit(struct target *target, const struct tally *tally, struct gcda_summary summary,
                  struct span trailer_entries)
{
    struct writer writer = {.scratch = target->file.scratch, .big_endian = GCDA_NATIVE_BIG_ENDIAN};
    gcda_write(&writer, &target->table, tally, summary, trailer_entries);
    return writer.failed ? ENOMEM : replace_commit(&target->file, writer_span(&writer));
}

/* A new file holds a run, even if an earlier flush counted it in a file that has since gone. */
static int start_afresh(const struct flush *flush, struct target *target, struct span entries)
{
    struct gcda_summary summary = {1, flush->ledger->largest_arc};
    return commit(target, target->account->owed, summary, entries);
}

static int merge(struct flush *flush, struct target *target, const struct gcda *gcda)
{
    struct tally sum;
    enum gcda_result result = gcda_read_counts(gcda, &target->table, &sum, flush->scratch);
    if (result == GCDA_OTHER_BUILD) {
        int error = start_afresh(flush, target, gcda->trailer.entries);
        if (!error)
            report_other_build(flush, target->file.path);
        return error;
    }
    if (result != GCDA_READ || !tally_add(&sum, target->account->owed, flush->scratch))
        return ENOMEM;
    struct gcda_summary summary = {count_add(gcda->summary.runs, target->more.runs),
                                   count_add(gcda->summary.sum_max, target->more.sum_max)};
    return commit(target, &sum, summary, gcda->trailer.entries);
}

static int update(struct flush *flush, struct target *target)
{
    struct replacement *file = &target->file;
    if (file->contents.size && tally_is_empty(target->account->owed)) {
        /* A larger maximum alone is not worth rewriting every file at every flush. */
        target->is_postponed = !target->more.runs && (!flush->is_last || !target->more.sum_max);
        if (target->is_postponed || bump(target))
            return 0;
    }
    struct cursor cursor = cursor_over(file->contents);
    struct gcda gcda;
    if (file->contents.size && gcda_open(&cursor, &gcda))
        return merge(flush, target, &gcda);
    if (file->contents.size) {
        const char *new_path;
        int error = replace_set_aside(file, &new_path);
        if (error)
            return error;
        log_error(0,
                  "%s: damaged at byte %zu (%s), so it was moved to %s and started again with this "
                  "run; repeat the earlier runs",
                  file->path, cursor.error_offset, cursor.error, new_path);
    }
    struct writer entries = {.scratch = flush->scratch};
    trailer_add_number(&entries, TRAILER_EPOCH, system_random());
    return start_afresh(flush, target, writer_span(&entries));
}

static int write_target(struct flush *flush, struct target *target)
{
    enum { MOST_ATTEMPTS = 16 };
    int error = EEXIST;
    for (unsigned attempts = 0; error == EEXIST && attempts < MOST_ATTEMPTS; attempts++) {
        error = replace_begin(&target->file);
        if (!error)
            error = update(flush, target);
        replace_end(&target->file);
    }
    return error;
}

static void report_failure(const char *path, int error)
{
    if (error == EINVAL || error == EISDIR || error == ENXIO)
        log_error(0, "%s: not a regular file, so counts were not written; remove it", path);
    else
        log_error(error,
                  "%s: counts were not written: %m; make room or grant access there, or choose "
                  "another place with GCOV_PREFIX",
                  path);
}

/* Returns EMFILE, to be called again, or 0. */
static int write_account(struct flush *flush, struct account *account)
{
    struct target target = {.account = account,
                            .more = ledger_owed_summary(flush->ledger, account)};
    account_table(account, &target.table);
    const char *path = path_of(flush, &target.table);
    target.file = (struct replacement){
        .path = path, .scratch = flush->scratch, .timeout_ms = flush->timeout_ms};

    struct scratch_mark mark = scratch_mark(flush->scratch);
    int error = path ? write_target(flush, &target) : ENOMEM;
    scratch_rewind(flush->scratch, mark);
    if (error == EMFILE)
        return error;
    if (error == ETIMEDOUT)
        flush->timeout_ms = 0; /* Or the program would wait once for each object. */
    if (error == ETIMEDOUT || error == ENOLCK)
        error = fallback_add(&flush->fallback, account, path, error);
    else if (!error && !target.is_postponed)
        ledger_mark_written(flush->ledger, account);
    if (error)
        report_failure(path ? path : target.table.gcda_path, error);
    return 0;
}

static int write_accounts(void *context)
{
    struct flush *flush = context;
    for (; flush->done < flush->ledger->count; flush->done++)
        if (write_account(flush, &flush->ledger->accounts[flush->done]))
            return EMFILE;
    return 0;
}

bool direct_flush(struct ledger *ledger, enum ending ending, int detail)
{
    if (!ledger_find_owed(ledger))
        return false;
    const char *prefix = settings_variable("GCOV_PREFIX");
    struct flush flush = {
        .ledger = ledger,
        .scratch = &ledger->scratch,
        .is_last = ending != ENDING_FLUSH,
        .timeout_ms = settings.lock_timeout_ms,
        .prefix = prefix ? prefix : "",
        .strip = read_strip(),
        .variables = {.pid = (uint64_t)getpid(), .variable = settings_variable},
        .fallback.ledger = ledger,
    };
    if (shelter_run(write_accounts, &flush))
        log_error(EMFILE, "counts were not written: %m; raise the limit with ulimit -n");
    fallback_write(&flush.fallback, ending, detail);
    log_verbose("flushed %zu objects to their .gcda files", ledger->count - flush.fallback.count);
    return true;
}
