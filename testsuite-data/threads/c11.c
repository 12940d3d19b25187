/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 8000000, on four C11 threads. */
#include <threads.h>

#include "../cases/hot.h"

static int work(void *unused)
{
    run(2000000);
    return 0;
}

int main(void)
{
    thrd_t threads[4];
    for (int i = 0; i < 4; i++)
        thrd_create(&threads[i], work, NULL);
    for (int i = 0; i < 4; i++)
        thrd_join(threads[i], NULL);
    return 0;
}
