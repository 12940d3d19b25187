/* SPDX-License-Identifier: GPL-3.0-or-later */
/* "poor_system FAULT COMMAND..." runs a command, and all that it starts, on a poor file system.
 *
 *   locks-fail  Taking an fcntl lock fails with ENOLCK.
 *   locks-lie   Taking an fcntl lock succeeds, and excludes nobody.
 *   no-map      A shared mapping of a file fails with ENODEV.
 *   short=N     pread, pwrite and pwritev move at most N bytes of a file under the current folder.
 *   nfs         statfs and fstatfs say that every file system is NFS.
 *
 * A seccomp filter catches the system calls, so it makes no difference whether they pass through
 * libc. For the first three faults the filter gives the answer, and the command replaces this
 * program. For the other two, this program stays as the parent and answers each call. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/magic.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OWN_FAILURE = 125, LONGEST_TRANSFER = 1 << 16 };

/* The steps of a filter. An argument is read by its low half, on a little-endian machine. */
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define RETURN_IF(test, value, action) BPF_JUMP(BPF_JMP | (test), value, 0, 1), RETURN(action)
#define ALLOW_UNLESS(value) BPF_JUMP(BPF_JMP | BPF_JEQ, value, 1, 0), RETURN(SECCOMP_RET_ALLOW)
#define COUNT(steps) (sizeof(steps) / sizeof *(steps))

static int install(struct sock_filter *steps, unsigned short count, unsigned long flags)
{
    struct sock_fprog program = {.len = count, .filter = steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    long result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
    if (result < 0)
        err(OWN_FAILURE, "seccomp");
    return (int)result;
}

static void answer_locks_with(unsigned error)
{
    struct sock_filter steps[] = {
        LOAD(nr),
        ALLOW_UNLESS(SYS_fcntl),
        LOAD(args[1]),
        RETURN_IF(BPF_JEQ, F_SETLK, SECCOMP_RET_ERRNO | error),
        RETURN_IF(BPF_JEQ, F_SETLKW, SECCOMP_RET_ERRNO | error),
        RETURN_IF(BPF_JEQ, F_OFD_SETLK, SECCOMP_RET_ERRNO | error),
        RETURN_IF(BPF_JEQ, F_OFD_SETLKW, SECCOMP_RET_ERRNO | error),
        RETURN(SECCOMP_RET_ALLOW),
    };
    install(steps, COUNT(steps), 0);
}

static void refuse_mappings(void)
{
    struct sock_filter steps[] = {
        LOAD(nr),
        ALLOW_UNLESS(SYS_mmap),
        LOAD(args[3]),
        RETURN_IF(BPF_JSET, MAP_ANONYMOUS, SECCOMP_RET_ALLOW),
        RETURN_IF(BPF_JSET, MAP_SHARED, SECCOMP_RET_ERRNO | ENODEV),
        RETURN(SECCOMP_RET_ALLOW),
    };
    install(steps, COUNT(steps), 0);
}

/* A system call that waits for this program's answer. */
struct call {
    struct seccomp_data data;
    unsigned thread;
    int memory; /* The caller's /proc/PID/mem. */
};

/* What an answer returns to let the kernel make the call after all. */
#define UNCHANGED LONG_MIN

static char folder[PATH_MAX];
static size_t most_bytes;

static void descriptor_path(const struct call *call, char path[static PATH_MAX])
{
    snprintf(path, PATH_MAX, "/proc/%u/fd/%d", call->thread, (int)call->data.args[0]);
}

/* Other files are left alone, because the dynamic loader gives up after a short read. */
static bool is_under_folder(const char *link)
{
    char target[PATH_MAX] = "";
    size_t length = strlen(folder);
    return readlink(link, target, sizeof target - 1) > 0 && strncmp(target, folder, length) == 0 &&
           target[length] == '/';
}

static long answer_transfer(const struct call *call)
{
    static char bytes[LONGEST_TRANSFER];
    char path[PATH_MAX];
    descriptor_path(call, path);
    if (!is_under_folder(path))
        return UNCHANGED;

    off_t address = (off_t)call->data.args[1], offset = (off_t)call->data.args[3];
    size_t size = call->data.args[2];
    if (call->data.nr == SYS_pwritev || call->data.nr == SYS_pwritev2) {
        struct iovec part = {0};
        for (size_t i = 0; i < size && part.iov_len == 0; i++)
            if (pread(call->memory, &part, sizeof part, address + (off_t)(i * sizeof part)) < 0)
                return -1;
        address = (off_t)(uintptr_t)part.iov_base;
        size = part.iov_len;
    }
    size = size < most_bytes ? size : most_bytes;

    bool is_read = call->data.nr == SYS_pread64;
    int file = open(path, is_read ? O_RDONLY : O_WRONLY);
    if (file < 0)
        return -1;
    ssize_t moved = pread(is_read ? file : call->memory, bytes, size, is_read ? offset : address);
    if (moved > 0)
        moved =
            pwrite(is_read ? call->memory : file, bytes, (size_t)moved, is_read ? address : offset);
    close(file);
    return moved;
}

static long answer_statfs(const struct call *call)
{
    char name[PATH_MAX] = "", path[2 * PATH_MAX];
    if (call->data.nr == SYS_fstatfs)
        descriptor_path(call, path);
    else if (pread(call->memory, name, sizeof name - 1, (off_t)call->data.args[0]) > 0)
        snprintf(path, sizeof path, "/proc/%u/%s/%s", call->thread, *name == '/' ? "root" : "cwd",
                 name);
    else
        return UNCHANGED;

    struct statfs status;
    if (statfs(path, &status) != 0)
        return -1;
    status.f_type = NFS_SUPER_MAGIC;
    return pwrite(call->memory, &status, sizeof status, (off_t)call->data.args[1]) < 0 ? -1 : 0;
}

static void answer_next_call(int listener, long (*answer)(const struct call *))
{
    struct seccomp_notif request = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
        return; /* The caller has been killed. */

    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%u/mem", request.pid);
    struct call call = {.data = request.data, .thread = request.pid, .memory = open(path, O_RDWR)};
    long result = call.memory < 0 ? -1 : answer(&call);

    struct seccomp_notif_resp response = {.id = request.id};
    if (result == UNCHANGED)
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    else if (result < 0)
        response.error = -errno;
    else
        response.val = result;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    close(call.memory);
}

/* Returns only in the child, which is to become the command. The parent answers for it until it
 * ends, and then exits with its status, as a shell would give it. */
static void supervise(struct sock_filter *steps, unsigned short count,
                      long (*answer)(const struct call *))
{
    /* The two share their descriptors until the exec, so the parent gets the child's listener. */
    int channel[2], listener, status;
    if (pipe2(channel, O_CLOEXEC) != 0)
        err(OWN_FAILURE, "pipe");
    pid_t child = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        listener = install(steps, count, SECCOMP_FILTER_FLAG_NEW_LISTENER);
        if (write(channel[1], &listener, sizeof listener) < 0)
            err(OWN_FAILURE, "write");
        return;
    }

    struct pollfd events[] = {{.fd = channel[0], .events = POLLIN},
                              {.fd = (int)syscall(SYS_pidfd_open, child, 0), .events = POLLIN}};
    if (events[1].fd < 0)
        err(OWN_FAILURE, "cannot start the command");
    while (poll(events, 2, -1) > 0 && !events[1].revents) {
        if (events[0].fd != channel[0])
            answer_next_call(events[0].fd, answer);
        else if (read(channel[0], &listener, sizeof listener) > 0)
            events[0].fd = listener;
    }
    waitpid(child, &status, 0);
    exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

static void shorten_transfers(void)
{
    struct sock_filter steps[] = {
        LOAD(nr),
        RETURN_IF(BPF_JEQ, SYS_pread64, SECCOMP_RET_USER_NOTIF),
        RETURN_IF(BPF_JEQ, SYS_pwrite64, SECCOMP_RET_USER_NOTIF),
        RETURN_IF(BPF_JEQ, SYS_pwritev, SECCOMP_RET_USER_NOTIF),
        RETURN_IF(BPF_JEQ, SYS_pwritev2, SECCOMP_RET_USER_NOTIF),
        RETURN(SECCOMP_RET_ALLOW),
    };
    supervise(steps, COUNT(steps), answer_transfer);
}

static void claim_nfs(void)
{
    struct sock_filter steps[] = {
        LOAD(nr),
        RETURN_IF(BPF_JEQ, SYS_statfs, SECCOMP_RET_USER_NOTIF),
        RETURN_IF(BPF_JEQ, SYS_fstatfs, SECCOMP_RET_USER_NOTIF),
        RETURN(SECCOMP_RET_ALLOW),
    };
    supervise(steps, COUNT(steps), answer_statfs);
}

int main(int argc, char **argv)
{
    const char *fault = argc > 2 ? argv[1] : "";
    if (strncmp(fault, "short=", strlen("short=")) == 0)
        most_bytes = strtoul(fault + strlen("short="), NULL, 10);

    if (strcmp(fault, "locks-fail") == 0)
        answer_locks_with(ENOLCK);
    else if (strcmp(fault, "locks-lie") == 0)
        answer_locks_with(0);
    else if (strcmp(fault, "no-map") == 0)
        refuse_mappings();
    else if (most_bytes > 0 && most_bytes <= LONGEST_TRANSFER && getcwd(folder, sizeof folder))
        shorten_transfers();
    else if (strcmp(fault, "nfs") == 0)
        claim_nfs();
    else
        errx(OWN_FAILURE, "usage: poor_system locks-fail|locks-lie|no-map|short=N|nfs COMMAND...");
    execvp(argv[2], argv + 2);
    err(OWN_FAILURE, "%s", argv[2]);
}
