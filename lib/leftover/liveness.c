/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "leftover/liveness.h"

#include "base/system.h"
#include "env/job.h"
#include "store/file.h"
#include "store/path.h"

#include <fcntl.h>
#include <string.h>

/* `ending` begins with a character that it has nowhere else. */
static bool has_text(int fd, const char *ending)
{
    char block[1024] = {0};
    const char *wanted = ending;
    for (long size; (size = SYSTEM_RETRY(read, fd, block, sizeof block)) > 0;) {
        for (long i = 0; i < size; i++) {
            wanted = block[i] == *wanted ? wanted + 1 : ending + (block[i] == *ending);
            if (!*wanted)
                return true;
        }
    }
    return false;
}

enum liveness liveness_of(const struct identity *identity, const char *path,
                          struct scratch *scratch)
{
    const char *host = job_host(scratch), *folder = path_folder(scratch, path);
    const char *maps =
        PATH_JOIN(scratch, "/proc/", path_decimal(scratch, (uint64_t)identity->pid), "/maps");
    const char *line_end = folder ? PATH_JOIN(scratch, "/", path + strlen(folder), "\n") : NULL;
    if (!host || !maps || !line_end || strcmp(host, identity->host) != 0)
        return PROCESS_IS_OUT_OF_SIGHT;

    int fd = file_open(maps, O_RDONLY);
    if (fd < 0)
        return SYSTEM(kill, identity->pid, 0) == -ESRCH ? PROCESS_HAS_ENDED
                                                        : PROCESS_IS_OUT_OF_SIGHT;
    bool is_mapped = has_text(fd, line_end);
    file_close(fd);
    return is_mapped ? PROCESS_IS_RUNNING : PROCESS_HAS_ENDED;
}
