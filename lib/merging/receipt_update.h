/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ties a home's receipts to a load: lowers each input to what it owes, and drafts the receipts that
 * will hold once the sum is delivered. Failures get a message. */
#ifndef ARCTALLY_MERGING_RECEIPT_UPDATE_H
#define ARCTALLY_MERGING_RECEIPT_UPDATE_H

#include "cli/draft.h"
#include "profile/load.h"
#include "profile/receipts.h"

struct account {
    pthread_mutex_t lock;
    char *path;
    const char *next_path;
    struct receipts old, written;
    struct fault fault; /* Of the old file. */
    struct draft draft; /* Begun when the first receipt changes. */
    int error;          /* Of the draft. */
};

/* `home` is null if there is none. With no `next_path`, nothing is drafted. End with account_close.
 */
void account_open(struct account *account, const char *home, const char *next_path);

struct load_hooks account_hooks(struct account *account);

/* Whether the receipts have been readable so far. */
bool account_is_whole(const struct account *account);

/* If any receipt has changed, puts them all at next_path, and sets `changed`. */
bool account_commit(struct account *account, bool *changed);

void account_close(struct account *account);

#endif
