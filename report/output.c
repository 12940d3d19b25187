/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/output.h"

#include "cli/input.h"
#include "cli/names.h"
#include "format/dyn.h"
#include "format/segment.h"
#include "profile/dpi.h"
#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool holds_profile(const char *path)
{
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? file_open(path, O_RDONLY) : -1;
    if (fd < 0)
        return false;
    uint8_t bytes[SEGMENT_MAGIC_SIZE];
    ssize_t size = read(fd, bytes, sizeof bytes);
    close(fd);
    struct span start = {bytes, size < 0 ? 0 : (size_t)size};
    return input_kind_of(start) != INPUT_FOREIGN || segment_has_magic(start, MANIFEST_MAGIC);
}

/* The next merge would take it for a damaged one. */
static bool is_named_as_profile(const char *path)
{
    return name_ends_with(path, DYN_SUFFIX) || name_ends_with(path, DPI_SUFFIX) ||
           name_ends_with(path, ".gcda") || name_ends_with(path, ".gcno");
}

bool output_is_allowed(const char *path)
{
    if (!path || !(is_named_as_profile(path) || holds_profile(path)))
        return true;
    diag_error("%s: a report must not take the place of a profile; choose another name", path);
    return false;
}

static bool is_fine(const struct output *output, int error)
{
    if (error)
        diag_error("%s: cannot write it: %s", output->path, strerror(error));
    return !error;
}

bool output_open(struct output *output, const char *path)
{
    *output = (struct output){stdout, .path = path};
    if (!path)
        return true;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        output->out = fopen(path, "we");
        return is_fine(output, output->out ? 0 : errno);
    }
    memory_file_open(&output->file);
    output->out = output->file.out;
    return true;
}

bool output_close(struct output *output)
{
    int error = 0;
    if (output->file.out) {
        error = memory_file_save(&output->file, output->path);
    } else if (output->path) {
        bool has_failed = ferror(output->out);
        if (fclose(output->out) != 0 || has_failed)
            error = errno ? errno : EIO;
    }
    return is_fine(output, error);
}

void say_notes(const struct words *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        diag_note("%s", notes->items[i]);
}

int output_sheet(const char *path, struct style style, const struct sheet *sheet)
{
    struct winsize window;
    if (!path && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0)
        style.width = window.ws_col;
    if (!sheet_has_table(sheet, &style))
        return STATUS_USAGE;

    struct output output;
    if (!output_open(&output, path))
        return STATUS_FAILED;
    sheet_print(output.out, sheet, &style);
    fflush(stdout);
    say_notes(&sheet->notes);
    return output_close(&output) ? STATUS_DONE : STATUS_FAILED;
}
