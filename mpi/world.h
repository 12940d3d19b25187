/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that the merge asks of MPI: bytes of any length, from rank to rank. No other file includes
 * mpi.h. A failed call ends the job, as is MPI's default. For the main thread only.
 *
 * Results are in the scratch, which must be a heap_scratch. */
#ifndef ARCTALLY_MPI_WORLD_H
#define ARCTALLY_MPI_WORLD_H

#include "base/cursor.h"
#include "base/scratch.h"

struct world {
    unsigned rank, size;
};

/* False, after a message, if the launcher was another MPI's. Call world_leave in either case. */
bool world_join(struct world *world, int *argc, char ***argv);
void world_leave(void);

void world_send(unsigned rank, struct span bytes);
struct span world_receive(unsigned rank, struct scratch *scratch);

/* Every rank calls the rest. These two give each rank what rank 0 passed. */
struct span world_announce(struct span bytes, struct scratch *scratch);
uint64_t world_announce_number(uint64_t number);

void world_wait_for_all(void);

/* The largest that any rank passed. */
uint64_t world_largest(uint64_t number);

/* What all ranks passed, in their order, with nothing between. */
struct span world_gather(struct span bytes, struct scratch *scratch);

/* A binomial tree with rank 0 at its root. A rank receives from each child, and then sends:
 *
 *     for (unsigned child = rank; world_next_child(world, &child);) ...
 */
bool world_next_child(struct world world, unsigned *child);

static inline unsigned world_parent(struct world world)
{
    return world.rank & (world.rank - 1);
}

#endif
