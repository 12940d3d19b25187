/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Keeps our handler in the kernel, and the program's own wishes in its view.
 *
 * A signal is covered when the kernel would end the process without calling the program, now or
 * after one more delivery. The kernel then has our handler, and the action that the program
 * wanted is kept here, for the handler and for the hooks of sigaction and its kin. */
#ifndef ARCTALLY_RUNTIME_ENTRY_DISPOSITIONS_H
#define ARCTALLY_RUNTIME_ENTRY_DISPOSITIONS_H

void dispositions_start(void);
void dispositions_after_fork(void);

#endif
