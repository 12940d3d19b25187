/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/share.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "format/dyn.h"
#include "profile/index.h"
#include "profile/leftover_search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

/* What one rank finds under one operand. */
struct probe {
    unsigned rank;
    uint64_t path;  /* A hash. */
    uint64_t inode; /* 0 if there is nothing. */
    uint64_t disk;  /* Stands for a node and one of its disks. 0 for a network file system. */
};

struct probes {
    struct probe *items; /* By rank. */
    size_t count;
    struct index by_inode, by_path;
};

static bool is_local(const char *path)
{
    static const uint32_t kinds[] = {
        0xef53 /* ext */,       0x58465342 /* XFS */,   0x9123683e /* Btrfs */,
        0x2fc12fc1 /* ZFS */,   0xf2f52010 /* F2FS */,  0xca451a4e /* bcachefs */,
        0x01021994 /* tmpfs */, 0x858458f6 /* ramfs */, 0x794c7630 /* overlay */,
    };
    struct statfs status;
    bool is_known = statfs(path, &status) == 0;
    for (size_t i = 0; is_known && i < sizeof kinds / sizeof *kinds; i++)
        if ((uint32_t)status.f_type == kinds[i])
            return true;
    return !is_known;
}

/* Host names repeat, in containers. Without /proc, each rank is taken for a node. */
static uint64_t own_node(struct world world)
{
    char id[64];
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    bool has_id = file && fgets(id, sizeof id, file);
    if (file)
        fclose(file);
    return has_id ? index_hash_text(id) : (uint64_t)world.rank << 32;
}

static void write_probe(struct writer *writer, unsigned rank, uint64_t node,
                        const struct operand *operand)
{
    struct stat status = {0};
    if (operand->contents.size || stat(operand->path, &status) != 0)
        status.st_ino = 0;
    writer_varint(writer, rank);
    writer_u64(writer, index_hash_text(operand->path));
    writer_varint(writer, status.st_ino);
    writer_varint(writer, is_local(operand->path) ? (node + status.st_dev) << 1 | 1 : 0);
}

/* Whether any rank finds something under that path. */
static bool is_found(const struct probes *all, uint64_t path)
{
    struct index_search search = index_search(&all->by_path, path);
    return index_next(&search);
}

static struct probes exchange(struct world world, const struct operands *operands)
{
    struct scratch scratch = heap_scratch();
    struct writer own = {.scratch = &scratch};
    uint64_t node = own_node(world);
    for (size_t i = 0; i < operands->count; i++)
        write_probe(&own, world.rank, node, &operands->items[i]);

    struct probes all = {0};
    for (struct cursor cursor = cursor_over(world_gather(writer_span(&own), &scratch));
         cursor_left(&cursor);) {
        struct probe probe = {.rank = cursor_below(&cursor, world.size)};
        probe.path = cursor_u64(&cursor);
        probe.inode = cursor_varint(&cursor);
        probe.disk = cursor_varint(&cursor);
        if (probe.inode)
            index_add(&all.by_inode, probe.inode, all.count);
        if (probe.inode && !is_found(&all, probe.path))
            index_add(&all.by_path, probe.path, all.count);
        *APPEND(all.items, all.count) = probe;
    }
    scratch_release(&scratch);
    return all;
}

/* A node that exports a folder sees it on its own disk, under the same inode. */
static bool is_on_network(const struct probes *all, const struct probe *own)
{
    for (struct index_search at = index_search(&all->by_inode, own->inode); index_next(&at);)
        if (!all->items[at.item].disk && all->items[at.item].path == own->path)
            return true;
    return false;
}

static bool is_same_place(const struct probe *a, const struct probe *b, bool on_network)
{
    return on_network ? a->path == b->path : a->disk == b->disk;
}

/* What a command line names twice counts twice, so a rank's Nth probe of a place is shared with
 * the other ranks' Nth. `seen` has a zero for each rank, and is left so. */
static struct share find_share(const struct probes *all, size_t index, struct world world,
                               unsigned *seen)
{
    const struct probe *own = &all->items[index];
    if (!own->inode)
        return (struct share){.ranks = !is_found(all, own->path), .is_absent = true};
    bool on_network = is_on_network(all, own);
    unsigned earlier = 0;
    for (struct index_search at = index_search(&all->by_inode, own->inode); index_next(&at);) {
        const struct probe *other = &all->items[at.item];
        if (is_same_place(own, other, on_network)) {
            seen[other->rank]++;
            earlier += other->rank == world.rank && at.item < index;
        }
    }
    struct share share = {
        .key = checksum((struct span){(const uint8_t *)&own->inode, sizeof own->inode})};
    for (unsigned rank = 0; rank < world.size; seen[rank++] = 0) {
        share.place += seen[rank] > earlier && rank < world.rank;
        share.ranks += seen[rank] > earlier;
    }
    return share;
}

struct share *shares_agree(struct world world, const struct operands *operands)
{
    struct probes all = exchange(world, operands);
    struct share *shares = xcalloc(operands->count, sizeof *shares), *next = shares;
    unsigned *seen = xcalloc(world.size, sizeof *seen);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].rank == world.rank)
            *next++ = find_share(&all, i, world, seen);
    free(seen);
    free(all.items);
    index_free(&all.by_inode);
    index_free(&all.by_path);
    return shares;
}

/* A process renames its .dyn within one of the spool's 256 folders, so a rank takes such a folder
 * whole. They are dealt out in turn. */
static uint64_t key_of_dyn(const char *name)
{
    for (const char *part = name; strchr(part, '/'); part = strchr(part, '/') + 1) {
        if (strspn(part, "0123456789abcdef") == 2 && part[2] == '/' &&
            strspn(part + 3, "0123456789abcdef") == 2 * sizeof(uint64_t)) {
            struct span spool = {(const uint8_t *)name, (size_t)(part - name)};
            return (checksum(spool) >> 1) + strtoul(part, NULL, 16);
        }
    }
    return index_hash_text(name);
}

/* The .gcda files of one tree make one row, so one rank reads them all. */
bool share_includes(struct share share, const struct walk_entry *entry)
{
    if (share.ranks <= 1 || entry->error)
        return share.ranks > 0;
    uint64_t key = share.key;
    if (entry->in_folder && !name_ends_with(entry->name, ".gcda") && !path_is_leftover(entry->path))
        key = name_ends_with(entry->name, DYN_SUFFIX) ? key_of_dyn(entry->name)
                                                      : index_hash_text(entry->name);
    return key % share.ranks == share.place;
}
