/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sums the profiles that a command's operands stand for, on several threads.
 *
 *     struct load load = {.policy = &policy, .operands = &operands};
 *     load_run(&load);
 *     if (input_stats_report(&load.stats, &policy))
 *         use(&load.profile);
 *     load_free(&load);
 *
 * A damaged file adds nothing. Two things show only when all inputs have been read: that some
 * objects are of an older build than the same objects in other inputs, and that some runs are in
 * several inputs. The inputs are then read again, without those objects or those files. The result
 * does not depend on the order of the inputs, or on the number of threads. */
#ifndef ARCTALLY_PROFILE_LOAD_H
#define ARCTALLY_PROFILE_LOAD_H

#include "profile/load_state.h"

/* Replaces load->profile and load->stats. Says nothing of faults: see input_stats_report. */
void load_run(struct load *load);

/* Whether any input that went in had a label. */
bool load_has_labels(const struct load *load);

void load_free(struct load *load);

#endif
