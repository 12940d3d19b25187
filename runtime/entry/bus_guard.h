/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* In a host that is not instrumented, one of the libraries catches SIGBUS, so that a live file
 * that is cut short, or a full disk, does not end the process: see live/rescue.h. Any other SIGBUS
 * goes where it would have gone.
 *
 * Each needs the registry's lock. */
#ifndef ARCTALLY_RUNTIME_ENTRY_BUS_GUARD_H
#define ARCTALLY_RUNTIME_ENTRY_BUS_GUARD_H

/* Does nothing if another library has the guard. */
void bus_guard_start(void);

/* Before this library leaves the registry: passes the guard to another, or takes it away. */
void bus_guard_stop(void);

#endif
