/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/changes/change_set.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "report/coverage/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reads to the end, into malloc'ed bytes that a zero follows. False with errno set. */
static bool read_all(int fd, struct span *text)
{
    char *bytes = NULL, piece[1 << 14];
    FILE *out = open_memstream(&bytes, &text->size);
    if (!out)
        out_of_memory();
    ssize_t got;
    while ((got = TEMP_FAILURE_RETRY(read(fd, piece, sizeof piece))) > 0)
        fwrite(piece, 1, (size_t)got, out);
    if (fclose(out) != 0)
        out_of_memory();
    text->bytes = (const uint8_t *)bytes;
    return got == 0;
}

/* git's own messages go to stderr. */
static bool run_git(const char *const *arguments, struct span *output)
{
    int ends[2], status = -1;
    pid_t child;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        diag_error("cannot run git: %m");
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int error = posix_spawnp(&child, "git", &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    bool is_read = read_all(ends[0], output);
    close(ends[0]);
    if (error)
        diag_error("cannot run git: %s; install it, or give --patch=FILE", strerror(error));
    return !error && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && !status && is_read;
}

static void add_untracked(struct change_set *changes, struct span names)
{
    for (const char *name = (const char *)names.bytes; *name; name += strlen(name) + 1) {
        struct patch_file file = {.new_name = xstrdup(name), .is_git = true};
        *APPEND(file.edits, file.edit_count) = (struct patch_edit){1, 0, 1, INT32_MAX, NULL, NULL};
        *APPEND(changes->patch.files, changes->patch.file_count) = file;
        changes->untracked++;
    }
}

static bool ask_git(struct change_set *changes, const char *top, const char *revision)
{
    /* Each option overrides something that a user's configuration could change. */
    const char *const diff[] = {"git",
                                "-C",
                                top,
                                "diff",
                                "--no-color",
                                "--no-ext-diff",
                                "--no-textconv",
                                "--unified=0",
                                "--find-renames",
                                "--submodule=diff",
                                "--src-prefix=a/",
                                "--dst-prefix=b/",
                                "--merge-base",
                                "--end-of-options",
                                revision,
                                "--",
                                NULL};
    const char *const others[] = {"git", "-C", top, "ls-files", "--others", "--exclude-standard",
                                  "-z",  NULL};
    struct span text = {0}, names = {0};
    bool is_done = run_git(diff, &text) && run_git(others, &names);
    if (!is_done)
        diag_error("git cannot compare %s with '%s'; check the name, and in a shallow clone fetch "
                   "the history that they share",
                   top, revision);
    if ((is_done = is_done && patch_parse(&changes->patch, text, "git diff")))
        add_untracked(changes, names);
    free((void *)text.bytes);
    free((void *)names.bytes);
    return is_done;
}

static bool read_patch_file(struct patch *patch, const char *path)
{
    bool is_input = strcmp(path, "-") == 0;
    int fd = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct span text = {0};
    bool is_read = fd >= 0 && read_all(fd, &text);
    if (!is_read)
        diag_error("%s: cannot read the patch: %m", path);
    if (fd >= 0 && !is_input)
        close(fd);
    is_read = is_read && patch_parse(patch, text, is_input ? "standard input" : path);
    free((void *)text.bytes);
    return is_read;
}

/* The folders that a patch's names may start from, the likeliest first. */
struct bases {
    const char *folders[3];
    size_t count;
};

/* `diff -u` names files below folders such as "old" and "new", so leading parts are dropped until
 * the rest names a file. Null if it never does. */
static char *find_file(const struct bases *bases, const char *name, bool may_strip)
{
    for (const char *rest = name; rest;) {
        for (size_t i = 0; i < bases->count; i++) {
            char *joined = name_join(*rest == '/' ? "" : bases->folders[i], rest);
            char *path = realpath(joined, NULL);
            free(joined);
            if (path && (!may_strip || name_below(path, bases->folders[0])))
                return path;
            free(path);
        }
        rest = may_strip ? strchr(rest, '/') : NULL;
        rest += rest != NULL;
    }
    return NULL;
}

/* Takes `found` over. A file that does not exist is put where it would be. */
static void replace_name(char **name, char *found, const struct bases *bases)
{
    if (*name && !found) {
        char *joined = name_join(**name == '/' ? "" : bases->folders[0], *name);
        found = path_canonical(joined);
        free(joined);
    }
    free(*name);
    *name = found;
}

static void locate(struct patch_file *file, const struct bases *bases)
{
    char *old = file->old_name ? find_file(bases, file->old_name, !file->is_git) : NULL;
    char *new = file->new_name ? find_file(bases, file->new_name, !file->is_git) : NULL;
    /* Outside git, the two names are of one file, as in `diff -u app.c.orig app.c`. */
    if (!file->is_git && file->old_name && file->new_name && (old || new)) {
        bool prefers_old = !new || (old && path_is_code(old) && !path_is_code(new));
        free(prefers_old ? new : old);
        new = prefers_old ? old : new;
        old = xstrdup(new);
    }
    replace_name(&file->old_name, old, bases);
    replace_name(&file->new_name, new, bases);
}

/* Otherwise git would be asked about the checkout that was compiled, and not the one that changed.
 */
static bool is_current_checkout(const char *top, const char *root)
{
    char *here = path_checkout(".");
    bool is_same = !here || (top && strcmp(here, top) == 0);
    if (!is_same)
        diag_error("the counts were recorded in %s, and this checkout is %s; give --remap=OLD=NEW "
                   "to move the sources here, or --root to mean those",
                   top ? top : root, here);
    free(here);
    return is_same;
}

bool change_set_read(struct change_set *changes, const struct change_options *options,
                     const char *root, bool is_root_given)
{
    *changes = (struct change_set){0};
    char *top = path_checkout(root);
    if (options->since && !is_root_given && !is_current_checkout(top, root)) {
        free(top);
        return false;
    }
    if (options->since && !top) {
        diag_error("%s is in no git checkout, which --since needs; give --root=DIR or --patch=FILE",
                   root);
        return false;
    }
    bool is_read = options->since ? ask_git(changes, top, options->since)
                                  : read_patch_file(&changes->patch, options->patch);
    /* With no checkout the root is the sources' common folder, which may lie below the top. */
    const struct bases bases = {{top ? top : root, root, "."}, options->since ? 1 : 3};
    for (size_t i = 0; is_read && i < changes->patch.file_count; i++) {
        changes->patch.files[i].is_git &= top != NULL;
        locate(&changes->patch.files[i], &bases);
    }
    free(top);
    return is_read;
}
