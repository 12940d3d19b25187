/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "store/spool_file.h"

#include "format/dyn.h"
#include "store/file.h"
#include "store/listing.h"
#include "store/path.h"

#include <errno.h>
#include <string.h>

enum { DIGITS = 16, FOLDER_DIGITS = 2 };

static bool name_shelf(struct spool_shelf *shelf, const char *stem, const char *own_name,
                       struct scratch *scratch)
{
    shelf->first = PATH_JOIN(scratch, stem, DYN_SUFFIX);
    shelf->folder = PATH_JOIN(scratch, stem, "/");
    shelf->own = PATH_JOIN(scratch, shelf->folder, own_name);
    return shelf->first && shelf->own;
}

bool spool_name_files(struct spool_names *names, const char *spool, uint64_t key, uint64_t token,
                      struct scratch *scratch)
{
    const char *stem = PATH_JOIN(scratch, spool, "/", path_hex(scratch, key, FOLDER_DIGITS), "/",
                                 path_hex(scratch, key, DIGITS));
    const char *name = PATH_JOIN(scratch, path_hex(scratch, token, DIGITS), DYN_SUFFIX);
    names->held = PATH_JOIN(scratch, stem, "-", name);
    return names->held && name_shelf(&names->compact, stem, name, scratch) &&
           name_shelf(&names->parked, PATH_JOIN(scratch, stem, ".parked"), name, scratch);
}

const char *spool_manifest_path(struct scratch *scratch, const char *spool, uint64_t build)
{
    return PATH_JOIN(scratch, spool, "/" MANIFEST_FOLDER "/", path_hex(scratch, build, DIGITS),
                     MANIFEST_SUFFIX);
}

/* Tries one batch of names, however large the folder is. */
static int claim_from_folder(const char *folder, const char *held, struct scratch *scratch)
{
    struct listing listing;
    int error = listing_open(&listing, folder, scratch);
    if (error)
        return error;
    listing_read_batch(&listing);
    listing_close(&listing);

    error = ENOENT;
    for (const char *name; error == ENOENT && (name = listing_next_in_batch(&listing));) {
        if (strlen(name) != DIGITS + sizeof DYN_SUFFIX - 1 ||
            strcmp(name + DIGITS, DYN_SUFFIX) != 0)
            continue;
        const char *path = PATH_JOIN(scratch, folder, name);
        error = path ? file_rename(path, held) : ENOMEM;
    }
    return error;
}

static int claim_from(const struct spool_shelf *shelf, const char *held, struct scratch *scratch)
{
    int error = file_rename(shelf->first, held);
    return error == ENOENT ? claim_from_folder(shelf->folder, held, scratch) : error;
}

/* Every parked file comes first. Or else compact ones would be parked, and made anew, without end.
 */
int spool_claim(const struct spool_names *names, bool *parked, struct scratch *scratch)
{
    int error = *parked ? claim_from(&names->parked, names->held, scratch) : ENOENT;
    *parked = !error;
    return error == ENOENT ? claim_from(&names->compact, names->held, scratch) : error;
}

/* Where a rename cannot refuse to replace, as on NFS, only the name that is ours alone is safe. */
int spool_release(const struct spool_names *names, bool parked)
{
    const struct spool_shelf *shelf = parked ? &names->parked : &names->compact;
    int error = file_rename_new(names->held, shelf->first);
    if (error != EEXIST && error != ENOTSUP)
        return error;
    error = file_rename(names->held, shelf->own);
    if (error == ENOENT && !file_make_parents(shelf->own))
        error = file_rename(names->held, shelf->own);
    return error;
}

static int publish(const char *temporary, const char *path, struct span contents,
                   int (*move)(const char *from, const char *to))
{
    int fd = temporary ? file_create(temporary) : -ENOMEM;
    if (fd == -EEXIST && !file_remove(temporary))
        fd = file_create(temporary);
    if (fd < 0)
        return -fd;
    int error = file_write(fd, contents, 0), late_error = file_close(fd);
    if (!error)
        error = late_error ? late_error : move(temporary, path);
    if (error)
        file_remove(temporary);
    return error;
}

int spool_publish(const char *path, struct span contents, struct scratch *scratch)
{
    const char *stem = path_prefix(scratch, path, strlen(path) - (sizeof DYN_SUFFIX - 1));
    return publish(PATH_JOIN(scratch, stem, DYN_TEMPORARY_SUFFIX), path, contents, file_supersede);
}

static int move_unless_there(const char *from, const char *to)
{
    int error = file_rename_new(from, to);
    return error == EEXIST ? file_remove(from) : error == ENOTSUP ? file_rename(from, to) : error;
}

int spool_publish_shared(const char *path, uint64_t token, struct span contents, bool replaces,
                         struct scratch *scratch)
{
    const char *temporary =
        PATH_JOIN(scratch, path, "-", path_hex(scratch, token, DIGITS), DYN_TEMPORARY_SUFFIX);
    return publish(temporary, path, contents, replaces ? file_rename : move_unless_there);
}
