/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 4000000 x ranks, on four OpenMP threads in each. Valid as C and as C++. */
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif
#include "../cases/hot.h"
#ifdef __cplusplus
}
#endif

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
#pragma omp parallel num_threads(4)
    run(1000000);
    return MPI_Finalize();
}
