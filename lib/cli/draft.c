/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/draft.h"

#include "cli/memory.h"
#include "store/file.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { PERMISSIONS = 0777 };

int draft_begin(struct draft *draft, const char *path)
{
    draft->path = realpath(path, NULL);
    if (!draft->path)
        draft->path = xstrdup(path);
    int fd = -EEXIST;
    for (unsigned number = (unsigned)getpid(); fd == -EEXIST; number++) {
        char *name = xasprintf("%s.%u" DRAFT_SUFFIX, draft->path, number);
        fd = file_create(name);
        if (fd < 0)
            free(name);
        else
            draft->temporary = name;
    }
    if (fd < 0)
        return -fd;
    draft->out = fdopen(fd, "w");
    if (!draft->out)
        out_of_memory();
    return 0;
}

int draft_commit(struct draft *draft)
{
    int fd = fileno(draft->out), error = 0;
    struct stat old;
    if (stat(draft->path, &old) == 0)
        fchmod(fd, old.st_mode & PERMISSIONS);
    if (fflush(draft->out) != 0 || ferror(draft->out) || fdatasync(fd) != 0)
        error = errno ? errno : EIO;
    if (fclose(draft->out) != 0 && !error)
        error = errno;
    draft->out = NULL;
    if (!error)
        error = file_rename(draft->temporary, draft->path);
    if (!error) {
        free(draft->temporary);
        draft->temporary = NULL;
    }
    return error;
}

void draft_end(struct draft *draft)
{
    if (draft->out)
        fclose(draft->out);
    if (draft->temporary)
        file_remove(draft->temporary);
    free(draft->temporary);
    free(draft->path);
    *draft = (struct draft){0};
}
