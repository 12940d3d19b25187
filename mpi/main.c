/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally-merge-mpi: arctally-merge, with the reading divided among MPI ranks. */
#include "cli/memory.h"
#include "merging/command_line.h"
#include "merging/inplace.h"
#include "mpi/reduce.h"
#include "profile/scattered_spools.h"

#include <stdlib.h>
#include <string.h>

static const char EXAMPLES[] =
    "  mpiexec -n 16 arctally-merge-mpi -o all.dpi spool\n"
    "  srun --ntasks-per-node=1 arctally-merge-mpi -o all.dpi /tmp/spool\n"
    "The ranks divide a shared spool, or each node reads its own, and rank 0 writes.\n";

static uint64_t hash_of_line(char *const *argv)
{
    uint64_t hash = 0;
    while (*++argv)
        hash = 31 * hash + index_hash_text(*argv);
    return hash >> 1;
}

/* A profile on standard input stays with rank 0. */
static struct span announce_operands(const struct operands *operands, struct scratch *scratch)
{
    struct writer writer = {.scratch = scratch};
    for (size_t i = 0; i < operands->count; i++) {
        if (!operands->items[i].contents.size) {
            writer_string(&writer, operands->items[i].path);
            writer_signed(&writer, operands->items[i].weight);
        }
    }
    return world_announce(writer_span(&writer), scratch);
}

static void adopt_operands(struct operands *operands, struct span bytes)
{
    operands_free(operands);
    for (struct cursor cursor = cursor_over(bytes); cursor_left(&cursor);) {
        const char *path = cursor_string(&cursor);
        operands_add_path(operands, path, cursor_signed(&cursor));
    }
}

/* The largest of the ranks' results, where OPTIONS_GO_ON is the least. */
static int agree_on(int status)
{
    return (int)world_largest((uint64_t)(status - OPTIONS_GO_ON)) + OPTIONS_GO_ON;
}

/* Rank 0 goes first, so that a mistake is reported once, and lists and standard input are read
 * once. A rank that was given another command line keeps its own inputs. */
static int parse_everywhere(struct world world, struct options *options, int argc, char **argv)
{
    int status = agree_on(world.rank ? OPTIONS_GO_ON : options_parse(options, argc, argv));
    if (status != OPTIONS_GO_ON)
        return status;
    struct scratch scratch = heap_scratch();
    struct span operands = announce_operands(&options->operands, &scratch);
    bool is_same_line = world_announce_number(hash_of_line(argv)) == hash_of_line(argv);
    bool has_output = world_announce_number(options->output != NULL);
    if (world.rank) {
        options->leave_operands = is_same_line;
        status = options_parse(options, argc, argv);
        if (is_same_line)
            adopt_operands(&options->operands, operands);
    }
    if (status == OPTIONS_GO_ON && has_output != (options->output != NULL))
        status = diag_usage("rank %u and rank 0 differ about -o; give all ranks the same options",
                            world.rank);
    scratch_release(&scratch);
    return agree_on(status);
}

/* Delivering exactly once is one transaction, which one process makes. */
static int merge_in_place(struct world world, struct options *options, const struct share *shares)
{
    bool has_own_input = false;
    for (size_t i = 0; i < options->operands.count; i++)
        has_own_input |= !shares[i].is_absent && shares[i].ranks < world.size;
    bool is_divided = world_largest(has_own_input);
    if (world.rank)
        return STATUS_DONE;
    if (is_divided)
        return diag_usage("the ranks see different inputs, and a merge in place is rank 0's alone; "
                          "merge with -o all.dpi, and then run: arctally-merge all.dpi");
    return inplace_merge(options);
}

static int merge(struct world world, int argc, char **argv)
{
    struct options options = {.examples = EXAMPLES};
    int status = parse_everywhere(world, &options, argc, argv);
    if (status == OPTIONS_GO_ON && options.compact)
        status = world.rank ? STATUS_USAGE : diag_usage("to compact a spool, use arctally-merge");
    if (status == OPTIONS_GO_ON) {
        if (options.output && !options.policy.threads)
            options.policy.threads = 1;
        if (!world.rank)
            warn_of_scattered_spools(&options.operands);
        struct share *shares = shares_agree(world, &options.operands);
        status = options.output ? reduce_to_output(world, &options, shares)
                                : merge_in_place(world, &options, shares);
        free(shares);
    }
    options_free(&options);
    return (int)world_announce_number((uint64_t)diag_finish(status));
}

int main(int argc, char **argv)
{
    /* These two are answered without MPI, which a login node may not be able to start. */
    if (argc == 2 &&
        (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "--version")))
        return diag_finish(options_parse(&(struct options){.examples = EXAMPLES}, argc, argv));

    struct world world;
    int status = world_join(&world, &argc, &argv) ? merge(world, argc, argv) : STATUS_FAILED;
    world_leave();
    return status;
}
