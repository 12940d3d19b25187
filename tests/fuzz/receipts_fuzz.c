/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The input is a .dpi, and then the receipts of its folder. */
#include "tests/fuzz/fuzz.h"

#include "delivery/difference.h"
#include "format/segment.h"
#include "profile/dpi.h"
#include "profile/receipts.h"
#include "store/file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void reckon(struct span dpi, struct span receipt, struct scratch *scratch)
{
    struct cursor cursor = cursor_over(dpi);
    struct contents contents = {0};
    if (!dpi_read(&cursor, &contents, scratch))
        return;
    for (size_t i = 0; i < contents.object_count; i++)
        if (!fuzz_is_small(&contents.objects[i].table))
            return;
    if (subtract_delivered(&contents, receipt, scratch))
        fuzz_use(&contents, scratch);
}

void fuzz(struct span input, struct scratch *scratch)
{
    const uint8_t *rest = memmem(input.bytes, input.size, RECEIPTS_MAGIC, SEGMENT_MAGIC_SIZE);
    if (!rest)
        return;
    struct span dpi = {input.bytes, (size_t)(rest - input.bytes)};
    int fd = memfd_create("receipts", 0);
    if (file_write(fd, (struct span){rest, input.size - dpi.size}, 0))
        abort();
    char path[sizeof "/proc/self/fd/2147483647"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    struct receipts receipts = {0};
    struct fault fault = {0};
    struct span body;
    receipts_open(&receipts, path, &fault);
    for (size_t i = 0; i < receipts.count; i++)
        if (receipts_read(&receipts, &receipts.items[i], &body, scratch, &fault))
            reckon(dpi, body, scratch);
    fault_clear(&fault);
    receipts_close(&receipts);
    close(fd);
}
