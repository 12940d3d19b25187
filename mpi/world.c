/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/world.h"

#include "base/writer.h"
#include "cli/diag.h"
#include "cli/number.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* MPI counts in an int. */
enum { LARGEST_MESSAGE = 1 << 30 };

enum { BUSY_POLLS = 200, FIRST_PAUSE_NS = 20 * 1000, LONGEST_PAUSE_NS = 1000 * 1000 };

static struct world own;

/* MPICH's mpiexec -pmi-port does not say how many processes it has started. MPICH's library sets
 * this attribute only if it has reached a launcher. */
static bool has_missed_pmi_port(void)
{
    int has_launcher = 0;
#ifdef MPICH_VERSION
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, (void *)&(int *){NULL}, &has_launcher);
#endif
    return getenv("PMI_PORT") && !has_launcher;
}

/* Under another MPI's launcher each process is a world of one, and would write a partial sum. */
static bool check_launcher(void)
{
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    const char *size = NULL;
    for (size_t i = 0; !size && i < sizeof sizes / sizeof *sizes; i++)
        size = getenv(sizes[i]);
    if (has_missed_pmi_port())
        size = "some";
    else if (!size || !number_parse(size, 2, INT64_MAX, &(int64_t){0}))
        size = NULL;
    if (own.size > 1 || !size)
        return true;
    static char library[MPI_MAX_LIBRARY_VERSION_STRING];
    MPI_Get_library_version(library, &(int){0});
    diag_error("started as one of %s processes, but its MPI (%.*s) finds no other; use that MPI's "
               "own mpiexec, or build it again with make MPICC=WRAPPER",
               size, (int)strcspn(library, ",:\n"), library);
    return false;
}

bool world_join(struct world *world, int *argc, char ***argv)
{
    int rank, size;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    *world = own = (struct world){(unsigned)rank, (unsigned)size};
    return check_launcher();
}

void world_leave(void)
{
    MPI_Finalize();
}

/* MPI_Wait alone would spin, and take the processor from a rank that is still reading. */
static void rest_until_done(MPI_Request request)
{
    long pause = FIRST_PAUSE_NS;
    for (int polls = 0, is_done = 0;; polls += polls < BUSY_POLLS) {
        MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            return;
        if (polls == BUSY_POLLS) {
            nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
            pause = pause < LONGEST_PAUSE_NS ? 2 * pause : pause;
        }
    }
}

static int part_of(size_t left)
{
    return left < LARGEST_MESSAGE ? (int)left : LARGEST_MESSAGE;
}

/* The length goes first, and is where a rank waits for the other. */
void world_send(unsigned rank, struct span bytes)
{
    uint64_t size = bytes.size;
    MPI_Request request;
    MPI_Issend(&size, 1, MPI_UINT64_T, (int)rank, 0, MPI_COMM_WORLD, &request);
    rest_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (size_t done = 0; done < size; done += LARGEST_MESSAGE)
        MPI_Send(bytes.bytes + done, part_of(size - done), MPI_BYTE, (int)rank, 0, MPI_COMM_WORLD);
}

struct span world_receive(unsigned rank, struct scratch *scratch)
{
    uint64_t size = 0;
    MPI_Request request;
    MPI_Irecv(&size, 1, MPI_UINT64_T, (int)rank, 0, MPI_COMM_WORLD, &request);
    rest_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    uint8_t *bytes = scratch_take(scratch, size + 1, 1);
    for (size_t done = 0; done < size; done += LARGEST_MESSAGE)
        MPI_Recv(bytes + done, part_of(size - done), MPI_BYTE, (int)rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return (struct span){bytes, size};
}

void world_wait_for_all(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

uint64_t world_largest(uint64_t number)
{
    uint64_t largest = 0;
    MPI_Request request;
    MPI_Iallreduce(&number, &largest, 1, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD, &request);
    rest_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return largest;
}

uint64_t world_announce_number(uint64_t number)
{
    return world_largest(own.rank ? 0 : number);
}

struct span world_announce(struct span bytes, struct scratch *scratch)
{
    size_t size = world_announce_number(bytes.size);
    uint8_t *copy = scratch_take(scratch, size + 1, 1);
    if (!own.rank && size)
        memcpy(copy, bytes.bytes, size);
    for (size_t done = 0; done < size; done += LARGEST_MESSAGE)
        MPI_Bcast(copy + done, part_of(size - done), MPI_BYTE, 0, MPI_COMM_WORLD);
    return (struct span){copy, size};
}

struct span world_gather(struct span bytes, struct scratch *scratch)
{
    struct writer all = {.scratch = scratch};
    writer_bytes(&all, bytes.bytes, bytes.size);
    for (unsigned child = own.rank; world_next_child(own, &child);) {
        struct span more = world_receive(child, scratch);
        writer_bytes(&all, more.bytes, more.size);
    }
    if (own.rank)
        world_send(world_parent(own), writer_span(&all));
    return world_announce(writer_span(&all), scratch);
}

bool world_next_child(struct world world, unsigned *child)
{
    unsigned distance = *child == world.rank ? 1 : 2 * (*child - world.rank);
    *child = world.rank + distance;
    return !(world.rank & distance) && *child < world.size;
}
