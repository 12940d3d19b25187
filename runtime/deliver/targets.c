/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/deliver/targets.h"

#include "base/checksum.h"
#include "base/system.h"
#include "env/gcda_path.h"
#include "leftover/witness.h"
#include "runtime/modules/sections.h"
#include "runtime/os/variables.h"
#include "store/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Another process needs a few microseconds to make a placeholder, unless it has been stopped. */
enum { PLACEHOLDER_TIMEOUT_MS = 100 };

static struct table table_of(const struct target *target)
{
    struct cursor cursor = cursor_over(target->table);
    struct table table;
    table_read(&cursor, &table);
    return table;
}

static const char *made_absolute(const struct targets *targets, const char *path,
                                 struct scratch *scratch)
{
    if (!path || *path == '/')
        return path;
    while (path[0] == '.' && path[1] == '/')
        path += 2;
    return PATH_JOIN(scratch, targets->working_folder, path);
}

const char *targets_absolute_path(const struct targets *targets, size_t index,
                                  struct scratch *scratch)
{
    return made_absolute(targets, targets->each[index].path, scratch);
}

/* The length of the deepest folder, with its slash, within `size` bytes that both paths begin with.
 */
static size_t common_folder(const char *a, const char *b, size_t size)
{
    size_t folder = 0;
    for (size_t i = 0; i < size && a[i] && a[i] == b[i]; i++)
        folder = a[i] == '/' ? i + 1 : folder;
    return folder;
}

/* A folder on another device may not outlast this machine, as in a container. */
static bool may_hold_leftovers(const char *folder, const char *first_folder)
{
    struct stat status = {0}, first_status = {0};
    int error = system_error(SYSTEM(faccessat, AT_FDCWD, folder, W_OK));
    if (error || strlen(folder) <= 1)
        return error == ENOENT && *folder;
    return file_name_status(folder, &status) || file_name_status(first_folder, &first_status) ||
           status.st_dev == first_status.st_dev;
}

/* `next_first` is the first path as a process with another pid would have it. */
static const char *folder_for_leftovers(const struct targets *targets, const char *next_first,
                                        struct scratch *scratch)
{
    const char *first = targets_absolute_path(targets, 0, scratch);
    if (!first || !next_first)
        return NULL;
    size_t own_size = common_folder(first, next_first, SIZE_MAX), size = own_size;
    for (size_t i = 1; i < targets->count; i++) {
        const char *path = targets_absolute_path(targets, i, scratch);
        size = path ? common_folder(first, path, size) : size;
    }
    const char *own = path_prefix(scratch, first, own_size);
    const char *common = path_prefix(scratch, first, size);
    return own && common && size < own_size && may_hold_leftovers(common, own) ? common : own;
}

bool targets_name(struct targets *targets, const struct run *run, struct scratch *scratch)
{
    const struct ledger *ledger = &run->ledger;
    size_t count = ledger->accounts ? ledger->count : module_object_count();
    *targets = (struct targets){
        .count = count, .each = SCRATCH_ARRAY(scratch, struct target, count), .working_folder = ""};
    struct gcda_naming naming = gcda_naming_read(variable_value, (uint64_t)run->identity.pid);
    for (size_t i = 0; targets->each && i < count; i++) {
        struct target *target = &targets->each[i];
        target->table = ledger->accounts ? ledger->accounts[i].table : module_object_table(i);
        target->path = gcda_path(&naming, table_of(target).gcda_path, scratch);
        target->witness = DYN_NO_WITNESS;
        if (!target->path)
            return false;
        if (*target->path != '/' && !*targets->working_folder &&
            !(targets->working_folder = path_absolute(scratch, "")))
            return false;
    }
    if (!targets->each)
        return false;

    const char *compiled = table_of(targets->each).gcda_path;
    struct span text = {(const uint8_t *)compiled, strlen(compiled)};
    uint64_t key = checksum_number(checksum(text), (uint64_t)SYSTEM(geteuid));
    naming.variables.pid++;
    const char *next_first = gcda_path(&naming, compiled, scratch);
    targets->are_per_process = next_first && strcmp(next_first, targets->each[0].path) != 0;
    next_first = made_absolute(targets, next_first, scratch);
    return leftover_name_files(&targets->leftovers,
                               folder_for_leftovers(targets, next_first, scratch), key, scratch);
}

bool targets_agree(const struct targets *a, const struct targets *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (strcmp(a->each[i].path, b->each[i].path) != 0)
            return false;
    return !*a->working_folder || strcmp(a->working_folder, b->working_folder) == 0;
}

/* faccessat2, since Linux 5.8, is the only form that asks for the effective user. */
static bool may_make_files_in(const char *folder)
{
    enum { SYS_access_with_flags = 439 };
    return folder && SYSTEM(access_with_flags, AT_FDCWD, folder, W_OK, AT_EACCESS) == 0;
}

bool targets_are_writable(const struct targets *targets, struct scratch *scratch)
{
    for (size_t i = 0; i < targets->count; i++) {
        const char *path = targets->each[i].path;
        int fd = file_open(path, O_RDWR);
        if (fd >= 0)
            file_close(fd);
        else if (fd != -ENOENT || !may_make_files_in(path_folder(scratch, path)))
            return false;
    }
    return targets->count != 0;
}

static bool are_in_one_folder(const char *a, const char *b)
{
    size_t common = common_folder(a, b, SIZE_MAX);
    return common == common_folder(a, a, SIZE_MAX) && common == common_folder(b, b, SIZE_MAX);
}

/* Makes the missing folders above `path` one by one, so that the list has the deepest first. */
static void make_folders(const char *path, struct made_folder **made, struct scratch *lasting,
                         struct scratch *scratch)
{
    struct stat status;
    const char *folder = path_folder(scratch, path);
    if (!folder || file_name_status(folder, &status) != ENOENT)
        return;
    for (size_t size = 1; folder[size]; size++) {
        const char *above = folder[size] == '/' ? path_prefix(scratch, folder, size) : NULL;
        if (!above || SYSTEM(mkdirat, AT_FDCWD, above, 0777) != 0)
            continue;
        struct made_folder *note = SCRATCH_ARRAY(lasting, struct made_folder, 1);
        if (note && (note->path = PATH_JOIN(lasting, above))) {
            note->earlier = *made;
            *made = note;
        }
    }
}

static bool find_witness(struct targets *targets, size_t index, struct run *run,
                         struct made_folder **made, struct scratch *scratch)
{
    struct target *target = &targets->each[index];
    int error = witness_read(target->path, &target->epoch, scratch);
    if (error != ENOENT || !made)
        return !error;
    struct table table = table_of(target);
    struct scratch_mark mark = scratch_mark(scratch);
    make_folders(targets_absolute_path(targets, index, scratch), made, &run->lasting, scratch);
    scratch_rewind(scratch, mark);
    placeholder_make(target->path, &table, PLACEHOLDER_TIMEOUT_MS, scratch);
    return !witness_read(target->path, &target->epoch, scratch);
}

/* Objects of one folder mostly follow each other in a link. */
void targets_watch(struct targets *targets, struct run *run, struct made_folder **made,
                   struct scratch *scratch)
{
    for (size_t i = 0; i < targets->count; i++) {
        struct target *target = &targets->each[i];
        if (i > 0 && are_in_one_folder(target[-1].path, target->path))
            target->witness = target[-1].witness;
        else if (find_witness(targets, i, run, made, scratch))
            target->witness = i;
    }
}

static void use_placeholders(const struct targets *targets,
                             void (*use)(const char *path, int fd, void *argument), void *argument,
                             struct scratch *scratch)
{
    for (size_t i = 0; i < targets->count; i++) {
        const char *path = targets_absolute_path(targets, i, scratch);
        if (path && targets->each[i].witness == i)
            placeholder_use(path, use, argument, scratch);
    }
}

static void give_file(const char *path, int fd, void *user)
{
    (void)path;
    SYSTEM(fchown, fd, *(const uid_t *)user, (gid_t)-1);
}

void targets_give_to_user(const struct targets *targets, const struct made_folder *made, uid_t user,
                          struct scratch *scratch)
{
    use_placeholders(targets, give_file, &user, scratch);
    for (; made; made = made->earlier)
        SYSTEM(fchownat, AT_FDCWD, made->path, user, (gid_t)-1, AT_SYMLINK_NOFOLLOW);
}

static void remove_file(const char *path, int fd, void *unused)
{
    (void)fd, (void)unused;
    file_remove(path);
}

void targets_take_back(const struct targets *targets, const struct made_folder *made,
                       struct scratch *scratch)
{
    use_placeholders(targets, remove_file, NULL, scratch);
    for (; made; made = made->earlier)
        file_remove_folder(made->path);
}
