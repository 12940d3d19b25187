/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 200000, from two threads. It ends by _exit, so libgcov would count nothing. */
#include <pthread.h>
#include <unistd.h>

void hot(void);

static void *work(void *argument)
{
    for (int i = 0; i < 100000; i++)
        hot();
    return argument;
}

int main(void)
{
    pthread_t other;
    if (pthread_create(&other, NULL, work, NULL) != 0)
        return 1;
    work(NULL);
    pthread_join(other, NULL);
    _exit(0);
}
