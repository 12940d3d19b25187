/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/receipt_update.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "delivery/destination.h"
#include "delivery/difference.h"

#include <stdlib.h>

void account_open(struct account *account, const char *home, const char *next_path)
{
    *account = (struct account){.lock = PTHREAD_MUTEX_INITIALIZER, .next_path = next_path};
    if (!home)
        return;
    account->path = name_join(home, RECEIPTS_FILE);
    receipts_open(&account->old, account->path, &account->fault);
}

static void begin(void *context)
{
    struct account *account = context;
    draft_end(&account->draft);
    receipts_close(&account->written);
    account->error = 0;
}

static void keep_fault(struct account *account, struct fault *fault)
{
    pthread_mutex_lock(&account->lock);
    fault_clear(&account->fault);
    account->fault = *fault;
    *fault = (struct fault){0};
    pthread_mutex_unlock(&account->lock);
}

static enum fate narrow(void *context, struct contents *contents, struct scratch *scratch,
                        struct fault *fault)
{
    struct account *account = context;
    if (!contents->id) {
        fault_set(fault, FAULT_UNUSABLE,
                  "a .gcda has no other place to go; use -o to write a sum of such files");
        return FATE_SKIPPED;
    }
    const struct receipt *receipt = receipts_find(&account->old, contents->id);
    struct span body = {0};
    if (receipt && !receipts_read(&account->old, receipt, &body, scratch, fault)) {
        keep_fault(account, fault);
        return FATE_UNSELECTED;
    }
    if (!subtract_delivered(contents, body, scratch)) {
        fault_at(fault, receipt ? receipt->offset : 0, "a receipt does not fit its input");
        keep_fault(account, fault);
        return FATE_UNSELECTED;
    }
    return contents->object_count || !receipt ? FATE_MERGED : FATE_DELIVERED;
}

static void take(void *context, const struct contents *contents)
{
    struct account *account = context;
    bool sealed = contents->input.kind == INPUT_DYN && contents->rows->sealed;
    struct receipt receipt = receipt_of(contents->id, &contents->input, sealed);
    const struct receipt *old = receipts_find(&account->old, contents->id);
    if (old && !contents->object_count && old->contents_mark == receipt.contents_mark)
        return;

    pthread_mutex_lock(&account->lock);
    if (!account->draft.path)
        account->error = draft_begin(&account->draft, account->next_path);
    if (!account->error)
        receipts_write(account->draft.out, &account->written, receipt, contents->note);
    pthread_mutex_unlock(&account->lock);
}

struct load_hooks account_hooks(struct account *account)
{
    return (struct load_hooks){account, begin, .narrow = narrow,
                               .take = account->next_path ? take : NULL};
}

bool account_is_whole(const struct account *account)
{
    if (!account->fault.kind)
        return true;
    char *message = fault_describe(&account->fault, account->path);
    diag_error("%s; without it nobody knows what was delivered: use -o, or delete its folder and "
               "the .gcda files and merge again",
               message);
    free(message);
    return false;
}

/* Also those of inputs that are gone, since they may come back from a copy. */
static void carry_over(struct account *account)
{
    struct scratch scratch = heap_scratch();
    for (size_t i = 0; i < account->old.count && !account->fault.kind; i++) {
        const struct receipt *receipt = &account->old.items[i];
        struct span body;
        if (!receipts_find(&account->written, receipt->id) &&
            receipts_read(&account->old, receipt, &body, &scratch, &account->fault))
            receipts_write(account->draft.out, &account->written, *receipt, body);
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
}

bool account_commit(struct account *account, bool *changed)
{
    *changed = account->draft.path != NULL;
    if (*changed && !account->error) {
        carry_over(account);
        if (!account_is_whole(account))
            return false;
        receipts_write_index(account->draft.out, &account->written);
        account->error = draft_commit(&account->draft);
    }
    return destination_written(account->next_path, account->error);
}

void account_close(struct account *account)
{
    begin(account);
    receipts_close(&account->old);
    fault_clear(&account->fault);
    free(account->path);
}
