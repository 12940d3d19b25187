/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* arctally_label: changes the label of all modules of the process, and of the children to come.
 *
 * It is async-signal-safe, leaves errno alone, and does nothing in a vfork child. */
#ifndef ARCTALLY_RUNTIME_LIFE_LABEL_H
#define ARCTALLY_RUNTIME_LIFE_LABEL_H

/* Null or an empty name stands for the process's own label. */
void process_label(const char *name);

#endif
