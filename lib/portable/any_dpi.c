/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "portable/any_dpi.h"

#include "cli/foreign.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "format/segment.h"
#include "portable/collect.h"
#include "profile/dpi.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAKE_IT "make one with 'arctally-merge --portable -o FILE.dpi INPUT...'"

/* Up to this size, checking every byte of a file costs less than starting a process. */
enum { CHECKED_WHOLE = 1 << 20 };

bool portable_is_meant(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return name_ends_with(path, DPI_SUFFIX);
    return !S_ISDIR(status.st_mode) && !name_ends_with(path, ".gcda");
}

static char *describe_damage(const struct cursor *cursor)
{
    return xasprintf("corrupt at offset %zu: %s; restore it from version control, where it must be "
                     "a binary file, or " MAKE_IT,
                     cursor->error_offset, cursor->error);
}

char *portable_describe_damage(const struct portable_file *file)
{
    return describe_damage(&file->cursor);
}

static char *map_file(const char *path, struct span *bytes)
{
    struct stat status;
    char *failure = NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0) {
        failure = xasprintf("cannot read the profile: %s; give its path from the compiler's "
                            "folder, or " MAKE_IT,
                            strerror(errno));
    } else if (!S_ISREG(status.st_mode) || !status.st_size) {
        failure = xasprintf("%s; " MAKE_IT,
                            S_ISREG(status.st_mode) ? "the file is empty" : "it is not a file");
    } else {
        void *mapped = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (mapped == MAP_FAILED)
            failure =
                xasprintf("cannot map the profile: %s; copy it to a local disk", strerror(errno));
        else
            *bytes = (struct span){mapped, (size_t)status.st_size};
    }
    if (fd >= 0)
        close(fd);
    return failure;
}

static char *describe_foreign(struct span bytes)
{
    const char *cause = foreign_explain(bytes);
    return xstrdup(
        cause ? cause
              : "this is not a .dpi of arctally's, or its first bytes are damaged; restore it "
                "from version control, where it must be a binary file, or " MAKE_IT);
}

static char *convert(struct span *bytes, struct scratch *scratch)
{
    struct portable_sum sum = {.scratch = heap_scratch()};
    struct cursor cursor = cursor_over(*bytes);
    struct contents contents = {0};
    struct writer writer = {.scratch = scratch};
    const struct object *nameless;
    char *failure = NULL;
    if (!dpi_read(&cursor, &contents, &sum.scratch))
        failure = describe_damage(&cursor);
    else if (portable_collect(&sum, contents.objects, contents.object_count, NULL, &nameless) &&
             !sum.function_count)
        failure =
            xstrdup("it does not name its functions, since it was made from .gcda files "
                    "that do not; train with 'arctally gcc -fprofile-generate', and " MAKE_IT);
    else if (!sum.function_count)
        failure = xstrdup("it holds no function; run the training build, and " MAKE_IT);
    else if (!portable_write(&writer, &sum))
        failure = xstrdup("it is too large: a portable profile has at most 4 GiB");
    *bytes = writer_span(&writer);
    portable_sum_free(&sum);
    return failure;
}

char *portable_open_path(struct portable_file *file, const char *path, struct scratch *scratch)
{
    struct span bytes = {0};
    *scratch = heap_scratch();
    char *failure = map_file(path, &bytes);
    if (!failure && !segment_has_magic(bytes, DPI_MAGIC))
        failure = describe_foreign(bytes);
    if (!failure && !dpi_is_portable(bytes))
        failure = convert(&bytes, scratch);
    if (!failure && (!portable_open(file, bytes) ||
                     (bytes.size <= CHECKED_WHOLE && !portable_verify_checksums(file))))
        failure = portable_describe_damage(file);
    return failure;
}
