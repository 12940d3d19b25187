/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "store/listing.h"

#include "base/system.h"
#include "store/file.h"

#include <dirent.h>
#include <fcntl.h>

enum { BATCH_SIZE = 4096 };

int listing_open(struct listing *listing, const char *folder, struct scratch *scratch)
{
    *listing = (struct listing){.fd = file_open(*folder ? folder : ".", O_RDONLY | O_DIRECTORY)};
    if (listing->fd < 0)
        return -listing->fd;
    listing->batch = scratch_take(scratch, BATCH_SIZE, 1);
    if (!listing->batch)
        listing_close(listing);
    return listing->batch ? 0 : ENOMEM;
}

void listing_close(struct listing *listing)
{
    file_close(listing->fd);
}

bool listing_read_batch(struct listing *listing)
{
    long size = SYSTEM_RETRY(getdents64, listing->fd, listing->batch, BATCH_SIZE);
    listing->size = size > 0 ? (size_t)size : 0;
    listing->next = 0;
    return size > 0;
}

const char *listing_next_in_batch(struct listing *listing)
{
    if (listing->next == listing->size)
        return NULL;
    const struct dirent *entry = (const void *)(listing->batch + listing->next);
    listing->next += entry->d_reclen;
    return entry->d_name;
}

const char *listing_next(struct listing *listing)
{
    if (listing->next == listing->size)
        listing_read_batch(listing);
    return listing_next_in_batch(listing);
}
