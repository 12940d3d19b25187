/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "mpi/labels.h"

#include "cli/memory.h"
#include "labels/map_file.h"
#include "mpi/message.h"

struct division {
    const struct operands *operands;
    const struct share *shares;
};

static bool is_own(const void *context, const struct walk_entry *entry)
{
    const struct division *division = context;
    return share_includes(division->shares[entry->operand - division->operands->items], entry);
}

static void add_message(struct map_load *labels, struct span bytes)
{
    struct scratch scratch = heap_scratch();
    struct contents message = {.input.contents = bytes};
    struct cursor cursor = cursor_over(message.input.contents);
    message_add_stats(&cursor, &labels->stats);
    const char *sum_without_labels = cursor_string(&cursor);
    if (*sum_without_labels)
        words_add(&labels->sums_without_labels, sum_without_labels);
    message.labels = cursor_span(&cursor, cursor_left(&cursor));
    struct fault fault = {0};
    if (!label_map_read(&labels->map, &message, &scratch, &fault))
        input_stats_skip(&labels->stats, "the labels from another rank", &fault);
    fault_clear(&fault);
    scratch_release(&scratch);
}

static struct span make_message(const struct map_load *labels, struct scratch *scratch)
{
    const struct words *sums = &labels->sums_without_labels;
    struct writer message = {.scratch = scratch};
    message_write_stats(&message, &labels->stats);
    writer_string(&message, sums->count ? sums->items[0] : "");
    label_map_write(&message, &labels->map, &(struct profile){0});
    return writer_span(&message);
}

bool gather_labels(struct world world, const struct options *options, const struct share *shares,
                   struct load *load, struct scratch *scratch)
{
    if (!world_announce_number(!world.rank && labels_are_to_be_kept(options, load)))
        return true;
    struct map_load own = {&options->policy, &options->operands, options->output, is_own,
                           .context = &(struct division){&options->operands, shares}};
    map_load_run(&own);
    /* A settled map takes no more, so this rank's goes into a new one like the others. */
    struct map_load labels = {.map = label_map_start()};
    add_message(&labels, make_message(&own, scratch));
    map_load_free(&own);
    for (unsigned child = world.rank; world_next_child(world, &child);)
        add_message(&labels, world_receive(child, scratch));
    label_map_settle(&labels.map);
    if (world.rank)
        world_send(world_parent(world), make_message(&labels, scratch));
    bool is_sound = world.rank || keep_label_map(options, &labels, load, scratch);
    map_load_free(&labels);
    return is_sound;
}
