/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 2000, in a program that points %gs at data of its own. Fails if anything is changed. */
#include <asm/prctl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../cases/hot.h"

static long data = 42;

static void *work(void *unused)
{
    long seen;
    run(1000);
    __asm__ volatile("mov %%gs:0, %0" : "=r"(seen));
    return seen == 42 ? NULL : &data;
}

int main(void)
{
    pthread_t thread;
    void *failed;
    if (syscall(SYS_arch_prctl, ARCH_SET_GS, &data) != 0)
        return 2;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, &failed);
    return failed || work(NULL);
}
