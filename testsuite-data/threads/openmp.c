/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 8000000, on threads that libgomp starts and that are still alive at exit. */
#include "../cases/hot.h"

int main(void)
{
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 4000000; i++)
        hot();

#pragma omp parallel num_threads(4)
#pragma omp single
    for (int i = 0; i < 40; i++) {
#pragma omp task
        run(100000);
    }
    return 0;
}
