/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Keeps our handler in the kernel, and the program's own wishes in its view.
 *
 * A signal is covered when the kernel would end the process without calling the program, now or
 * after one more delivery, or would run the program's handler on our alternate stack. The kernel
 * then has our handler, and the action that the program wanted is kept here, for the handler and
 * for the hooks of sigaction and its kin. */
#ifndef ARCTALLY_RUNTIME_ENTRY_DISPOSITIONS_H
#define ARCTALLY_RUNTIME_ENTRY_DISPOSITIONS_H

#include <stdbool.h>

void dispositions_start(void);
void dispositions_after_fork(void);

/* An exec keeps a signal ignored, but resets one that has a handler. So if the program ignores the
 * dump signal, which is always covered, the kernel must ignore it too while another program starts.
 * These return that signal or 0; uncover it; and, if that returned true, cover it again. */
int dispositions_ignored_dump_signal(void);
bool dispositions_uncover_ignored(void);
void dispositions_cover_ignored(void);

#endif
