/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/output/fallback.h"

#include "counts/packed.h"
#include "runtime/output/origin.h"
#include "runtime/output/shelter.h"
#include "runtime/process/log.h"
#include "store/path.h"
#include "store/spool_file.h"

#include <errno.h>

int fallback_add(struct fallback *fallback, struct account *account, const char *path, int cause)
{
    struct ledger *ledger = fallback->ledger;
    struct scratch *scratch = &ledger->scratch;
    if (!ledger_owes(ledger, account))
        return 0;
    if (!fallback->count) {
        fallback->cause = cause;
        fallback->accounts = SCRATCH_ARRAY(scratch, struct account *, ledger->count);
        fallback->extras = SCRATCH_ARRAY(scratch, struct dyn_extra, ledger->count);
        fallback->tallies = SCRATCH_ARRAY(scratch, struct span, ledger->count);
    }
    struct writer packed = {.scratch = scratch};
    packed_write(&packed, account->owed);
    path = path_absolute(scratch, path);
    if (!fallback->accounts || !fallback->extras || !fallback->tallies || packed.failed || !path)
        return ENOMEM;

    fallback->accounts[fallback->count] = account;
    fallback->tallies[fallback->count] = writer_span(&packed);
    fallback->extras[fallback->count++] =
        (struct dyn_extra){account->id, account->table, path, ledger_owed_summary(ledger, account)};
    return 0;
}

struct parcel {
    const char *path;
    struct writer bytes;
};

static int publish(void *context)
{
    struct parcel *parcel = context;
    return spool_publish(parcel->path, writer_span(&parcel->bytes), parcel->bytes.scratch);
}

void fallback_write(struct fallback *fallback, enum ending ending, int detail)
{
    if (!fallback->count)
        return;
    struct scratch *scratch = &fallback->ledger->scratch;
    const char *first = fallback->extras[0].gcda_path, *folder = path_folder(scratch, first);
    uint64_t id = origin_random();
    struct parcel parcel = {
        .path = PATH_JOIN(scratch, folder, "arctally-", path_hex(scratch, id, 16), DYN_SUFFIX),
        .bytes.scratch = scratch,
    };
    struct dyn_record record = {.extra_count = fallback->count,
                                .extras = fallback->extras,
                                .tally_count = fallback->count,
                                .tallies = fallback->tallies};
    int error = ENOMEM;
    if (parcel.path && origin_identity(&record.identity, scratch)) {
        record.identity.ending = ending;
        record.identity.detail = detail;
        dyn_write_header(&parcel.bytes, id, DYN_SEALED);
        dyn_write_record(&parcel.bytes, &record, NULL, NULL);
        error = parcel.bytes.failed ? ENOMEM : shelter_run(publish, &parcel);
    }

    const char *cause =
        fallback->cause == ETIMEDOUT ? "another process holds its lock" : "locks do not work here";
    if (error) {
        log_error(error,
                  "%s: counts were not written: %s, and a .dyn beside it failed: %m; "
                  "set ARCTALLY_DIR to a writable folder",
                  first, cause);
        return;
    }
    for (size_t i = 0; i < fallback->count; i++)
        ledger_mark_written(fallback->ledger, fallback->accounts[i]);
    log_warning(0, "%s: %s, so the counts are in %s; add them with: arctally-merge %s", first,
                cause, parcel.path, path_quote(scratch, folder));
}
