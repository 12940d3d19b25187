/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/stale/fits.h"

#include "cli/diag.h"
#include "cli/memory.h"
#include "cli/walk.h"
#include "portable/any_dpi.h"
#include "portable/fit_record.h"
#include "store/file.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool read_profile(struct fits *fits, const char *path)
{
    char *failure = portable_open_path(&fits->profile, path, &fits->memory);
    if (!failure) {
        fits->parts = SCRATCH_ARRAY(&fits->memory, struct fitted_part, fits->profile.part_count);
        for (uint32_t i = 0; i < fits->profile.part_count; i++) {
            struct fitted_part *fitted = &fits->parts[i];
            portable_read_part(&fits->profile, i, &fitted->part, &fits->memory);
            fitted->shares = SCRATCH_ARRAY(&fits->memory, uint8_t, fitted->part.function_count);
        }
        if (fits->profile.cursor.error)
            failure = portable_describe_damage(&fits->profile);
    }
    bool is_read = !failure;
    if (failure)
        diag_error("%s: %s", path, failure);
    free(failure);
    return is_read;
}

static void add_record(struct fits *fits, const struct fit_record *record, const char *path)
{
    if (index_has(&fits->seen, record->checksum))
        return;
    index_add(&fits->seen, record->checksum, 0);
    if (record->profile_id != fits->profile.id) {
        if (!fits->foreign_units++)
            fits->foreign_file = xstrdup(path);
        return;
    }
    fits->units++;
    fits->exact += record->exact;
    fits->matched += record->matched;
    fits->estimated += record->estimated;
    for (const struct fit_use *use = record->uses; use < record->uses + record->use_count; use++) {
        if (use->part >= fits->profile.part_count)
            continue;
        const struct fitted_part *fitted = &fits->parts[use->part];
        if (use->function < fitted->part.function_count &&
            use->share > fitted->shares[use->function])
            fitted->shares[use->function] = (uint8_t)use->share;
    }
}

static bool holds_code(int fd)
{
    char start[SARMAG];
    return pread(fd, start, sizeof start, 0) == sizeof start &&
           (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, ARMAG, SARMAG) == 0);
}

/* Returns 0 or an errno value. */
static int search_file(struct fits *fits, const char *path)
{
    struct stat status;
    int fd = file_open(path, O_RDONLY), error = fd < 0 ? -fd : 0;
    if (!error && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && holds_code(fd)) {
        size_t size = (size_t)status.st_size;
        void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
        error = bytes == MAP_FAILED ? errno : 0;
        struct scratch scratch = heap_scratch();
        struct fit_record record;
        for (struct span rest = {bytes, size}; !error && fit_record_find(&rest, &record, &scratch);)
            add_record(fits, &record, path);
        scratch_release(&scratch);
        if (!error)
            munmap(bytes, size);
    }
    if (fd >= 0)
        close(fd);
    return error;
}

static bool search_build(struct fits *fits, const struct operands *build)
{
    static const char *const any_name[] = {"", NULL};
    struct walk *walk = walk_open(build, any_name, NULL);
    bool is_read = true;
    for (struct walk_entry entry; walk_next(walk, &entry); free(entry.path)) {
        int error = entry.error ? entry.error : search_file(fits, entry.path);
        if (error && entry.in_folder) {
            diag_warning("%s: passed over, since it cannot be read: %s", entry.path,
                         strerror(error));
        } else if (error) {
            diag_error("%s: cannot read it: %s; name the folder of the build", entry.path,
                       strerror(error));
            is_read = false;
        }
    }
    walk_close(walk);
    return is_read;
}

bool fits_read(struct fits *fits, const char *profile_path, const struct operands *build)
{
    *fits = (struct fits){0};
    if (!read_profile(fits, profile_path) || !search_build(fits, build))
        return false;
    if (fits->units)
        return true;
    if (fits->foreign_units)
        diag_error("%s was built with another profile than %s; build it again", fits->foreign_file,
                   profile_path);
    else
        diag_error("%s: nothing there was built with a .dpi; build with 'arctally gcc "
                   "-fprofile-use=%s' first",
                   build->count ? build->items->path : "the list", profile_path);
    return false;
}

void fits_free(struct fits *fits)
{
    index_free(&fits->seen);
    free(fits->foreign_file);
    scratch_release(&fits->memory);
}
