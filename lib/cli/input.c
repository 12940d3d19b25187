/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/input.h"

#include "base/number.h"
#include "cli/foreign.h"
#include "cli/names.h"
#include "format/dyn.h"
#include "format/segment.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define GCOV_SIZE_LIMIT ((INT64_C(4) << 30) - 1)
#define OWN_SIZE_LIMIT (INT64_C(64) << 30)

/* A file up to SMALL_FILE is read at once. A larger one must first show a magic number. */
enum { SMALL_FILE = 1 << 20, SAMPLE_SIZE = 512 };

enum input_kind input_kind_of(struct span contents)
{
    if (gcov_has_magic(contents, GCDA_MAGIC))
        return INPUT_GCDA;
    if (gcov_has_magic(contents, GCNO_MAGIC))
        return INPUT_GCNO;
    if (segment_has_magic(contents, DYN_MAGIC))
        return INPUT_DYN;
    return segment_has_magic(contents, DPI_MAGIC) ? INPUT_DPI : INPUT_FOREIGN;
}

const char *input_kind_name(enum input_kind kind)
{
    static const char *const names[] = {
        [INPUT_FOREIGN] = "unknown", [INPUT_GCDA] = "gcda", [INPUT_GCNO] = "gcno",
        [INPUT_DYN] = "dyn",         [INPUT_DPI] = "dpi",
    };
    return names[kind];
}

static const char *explain_foreign(struct span file, const char *path)
{
    if (!file.size)
        return "the file is empty";
    if (foreign_explain(file))
        return foreign_explain(file);
    if (name_ends_with(path, DYN_SUFFIX) || name_ends_with(path, DPI_SUFFIX))
        return "its magic number is not arctally's; if Intel's compiler made it, only Intel's "
               "profmerge can read it";
    if (name_ends_with(path, ".gcda") || name_ends_with(path, ".gcno"))
        return "its magic number is not GCC's";
    return "this is not a profile; a list of inputs needs '@' before its name";
}

int64_t input_time_of(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * MS_PER_SECOND +
                     (uint64_t)status->st_mtim.tv_nsec / NS_PER_MS);
}

static bool unreadable(struct fault *fault, int error)
{
    return fault_set(fault, FAULT_UNUSABLE, "cannot read it: %s", strerror(error));
}

static bool read_start(struct input *input, int fd, size_t size, struct scratch *scratch,
                       struct fault *fault)
{
    int error = file_read(fd, size, scratch, &input->contents);
    if (error)
        return unreadable(fault, error);
    input->kind = input_kind_of(input->contents);
    return input->kind != INPUT_FOREIGN ||
           fault_at(fault, 0, explain_foreign(input->contents, input->path));
}

static bool read_open_file(struct input *input, int fd, struct scratch *scratch,
                           struct fault *fault)
{
    struct stat status;
    int error = file_status(fd, &status);
    if (error)
        return unreadable(fault, error);
    if (!S_ISREG(status.st_mode))
        return fault_set(fault, FAULT_UNUSABLE,
                         "it is not a regular file; to read a pipe, give '-' and pipe it in");
    input->modified = input_time_of(&status);

    if (status.st_size > SMALL_FILE && !read_start(input, fd, SAMPLE_SIZE, scratch, fault))
        return false;
    bool is_gcov = input->kind == INPUT_GCDA || input->kind == INPUT_GCNO;
    if (status.st_size > (is_gcov ? GCOV_SIZE_LIMIT : OWN_SIZE_LIMIT)) {
        input->contents.size = 0;
        return fault_set(fault, FAULT_UNUSABLE, "it is larger than the limit of %d GiB",
                         is_gcov ? 4 : 64);
    }
    return read_start(input, fd, (size_t)status.st_size, scratch, fault);
}

bool input_read(struct input *input, const char *path, struct scratch *scratch, struct fault *fault)
{
    *input = (struct input){.path = path};
    int fd = file_open(path, O_RDONLY);
    if (fd < 0) {
        input->is_missing = fd == -ENOENT;
        return unreadable(fault, -fd);
    }
    bool done = read_open_file(input, fd, scratch, fault);
    close(fd);
    return done;
}
