/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts what each label reached into a .dpi, so that tests can be chosen from it. */
#ifndef ARCTALLY_MERGING_KEEP_LABELS_H
#define ARCTALLY_MERGING_KEEP_LABELS_H

#include "labels/map_load.h"
#include "merging/options.h"

/* For a load that has run: sets its profile's label_map, if the inputs have labels and are of a
 * coverage build, or if the options ask. That reads the inputs again. The map lies in the scratch.
 * False after a message. */
bool keep_labels(const struct options *options, struct load *load, struct scratch *scratch);

/* Its first and last steps, for a caller that makes the map in another way. */
bool labels_are_to_be_kept(const struct options *options, const struct load *load);
bool keep_label_map(const struct options *options, struct map_load *labels, struct load *load,
                    struct scratch *scratch);

#endif
