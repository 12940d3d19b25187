/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/window.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <unistd.h>

enum { READ_AHEAD = 16 << 10 };

static bool has_in_view(const struct window *window, uint64_t offset, size_t size)
{
    return offset >= window->offset && offset - window->offset <= window->bytes.size &&
           size <= window->bytes.size - (offset - window->offset);
}

static void move(struct window *window, uint64_t offset, size_t size)
{
    size_t wanted = size > READ_AHEAD ? size : READ_AHEAD, got = 0;
    if (wanted > window->capacity) {
        window->buffer = xreallocarray(window->buffer, wanted, 1);
        window->capacity = wanted;
    }
    while (got < size) {
        ssize_t more = pread(window->fd, window->buffer + got, wanted - got, (off_t)(offset + got));
        if (more <= 0)
            break;
        got += (size_t)more;
    }
    window->offset = offset;
    window->bytes = (struct span){window->buffer, got};
}

struct span window_read(struct window *window, uint64_t offset, size_t size)
{
    if (size && window->fd >= 0 && !has_in_view(window, offset, size))
        move(window, offset, size);
    if (!size || !has_in_view(window, offset, size))
        return (struct span){0};
    return (struct span){window->bytes.bytes + (offset - window->offset), size};
}

struct span window_read_segment(struct window *window, uint64_t offset, uint64_t file_size)
{
    enum { HEAD_SIZE = 12, FRAME_SIZE = HEAD_SIZE + 8 };
    struct cursor head = cursor_over(window_read(window, offset, HEAD_SIZE));
    cursor_u32(&head);
    uint64_t size = cursor_u64(&head);
    return head.error || size > file_size ? (struct span){0}
                                          : window_read(window, offset, (size_t)size + FRAME_SIZE);
}

void window_free(struct window *window)
{
    free(window->buffer);
    window->buffer = NULL;
    window->capacity = 0;
}
