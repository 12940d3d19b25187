/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/probe.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "store/file.h"
#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { PROBE_SIZE = 4096 };

const char *probe_existing_folder(const char *folder)
{
    struct stat status;
    while (lstat(folder, &status) != 0 && strcmp(folder, ".") != 0 && strcmp(folder, "/") != 0)
        folder = name_folder(folder);
    return folder;
}

static const char *network_of(const char *folder)
{
    static const struct {
        uint32_t magic;
        const char *name;
    } networks[] = {
        {0x6969, "NFS"},      {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"}, {0x19830326, "BeeGFS"},
        {0xc36400, "CephFS"}, {0xaad7aaea, "PanFS"},  {0xff534d42, "CIFS"}, {0xfe534d42, "SMB"},
    };
    struct statfs status;
    bool is_known = statfs(folder, &status) == 0;
    for (size_t i = 0; is_known && i < sizeof networks / sizeof *networks; i++)
        if ((uint32_t)status.f_type == networks[i].magic)
            return networks[i].name;
    return NULL;
}

/* A store to the mapping must show in the file, with no call to write it. */
static int try_mapping(int fd)
{
    char *mapped = mmap(NULL, PROBE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0), seen = 0;
    if (mapped == MAP_FAILED)
        return errno;
    *mapped = 1;
    bool shows = pread(fd, &seen, 1, 0) == 1 && seen == 1;
    munmap(mapped, PROBE_SIZE);
    return shows ? 0 : EIO;
}

struct probe probe_folder(const char *folder)
{
    static const uint8_t zeros[PROBE_SIZE];
    struct probe probe = {.network = network_of(folder)};
    char *path = name_join(folder, ".arctally-doctor-XXXXXX");
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) {
        probe.write_error = errno;
        return probe;
    }
    probe.write_error = file_write(fd, (struct span){zeros, sizeof zeros}, 0);
    /* A network file system reports a quota only now. */
    if (!probe.write_error && probe.network && fsync(fd) != 0)
        probe.write_error = errno;
    if (!probe.write_error) {
        probe.lock_error = lock_file(fd, path, lock_deadline(0), &(struct stat){0});
        probe.map_error = try_mapping(fd);
    }
    lock_close(fd);
    file_remove(path);
    return probe;
}
