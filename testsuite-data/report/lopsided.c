/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every rank spends most on relax(), but only rank 2 has much to refine(). Rank 0 alone reads
 * input, which is uneven too, and not the cause. */
#include <mpi.h>

static volatile long sink;

static void relax(long cells)
{
    for (long cell = 0; cell < cells; cell++)
        sink += cell;
}

static void refine(long cells)
{
    for (long cell = 0; cell < cells; cell++)
        sink -= cell;
}

static void read_input(long lines)
{
    for (long line = 0; line < lines; line++)
        sink ^= line;
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    read_input(rank == 0 ? 20000 : 0);
    relax(100000);
    refine(rank == 2 ? 81000 : 1000);
    return MPI_Finalize();
}
