/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000 x ranks (8000 for 8): argv[1] = "segv" or "abort" makes rank 3 fail after every rank
 * has finished counting. With "leave" no rank finalises; with "wait" all print their pids and wait
 * for a signal. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "hot.h"

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    run(1000);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc > 1 && !strcmp(argv[1], "leave"))
        return 0;
    if (argc > 1 && !strcmp(argv[1], "wait")) {
        dprintf(STDOUT_FILENO, "%d\n", (int)getpid());
        for (;;)
            pause();
    }
    if (rank == 3 && argc > 1) {
        volatile int *volatile p = 0;
        if (!strcmp(argv[1], "abort"))
            MPI_Abort(MPI_COMM_WORLD, 7);
        if (!strcmp(argv[1], "segv"))
            *p = 1;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
