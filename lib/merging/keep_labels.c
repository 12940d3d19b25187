/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/keep_labels.h"

#include "labels/map_file.h"

bool labels_are_to_be_kept(const struct options *options, const struct load *load)
{
    if (!options->output_is_dpi || options->portable || options->dry_run ||
        !input_stats_is_acceptable(&load->stats, &options->policy))
        return false;
    const struct profile *profile = &load->profile;
    bool is_for_coverage = false;
    for (size_t i = 0; i < profile->object_count; i++)
        is_for_coverage |= object_is_for_coverage(&profile->objects[i]);
    return options->keep_labels || (load_has_labels(load) && is_for_coverage);
}

bool keep_label_map(const struct options *options, struct map_load *labels, struct load *load,
                    struct scratch *scratch)
{
    if (labels->sums_without_labels.count) {
        diag_warning("%s did not keep its labels apart, so %s cannot either; merge the spools",
                     labels->sums_without_labels.items[0], options->output);
    } else {
        struct writer writer = {.scratch = scratch};
        label_map_write(&writer, &labels->map, &load->profile);
        load->profile.label_map = writer_span(&writer);
    }
    return labels->stats.files[FATE_SKIPPED] <= load->stats.files[FATE_SKIPPED] ||
           input_stats_report(&labels->stats, &options->policy);
}

bool keep_labels(const struct options *options, struct load *load, struct scratch *scratch)
{
    if (!labels_are_to_be_kept(options, load))
        return true;
    struct map_load labels = {&options->policy, &options->operands, .output = options->output};
    map_load_run(&labels);
    bool is_sound = keep_label_map(options, &labels, load, scratch);
    map_load_free(&labels);
    return is_sound;
}
