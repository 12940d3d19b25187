/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Brings to the hooks on threads those calls that symbol lookup would lead past them.
 *
 * That happens if the executable hides its symbols or has a pthread_create of its own, and for
 * libraries loaded with RTLD_DEEPBIND or dlmopen. Only then, and only if the executable counts
 * through %gs, the libraries' symbol tables are changed in memory: each definition of such a
 * function comes to name a thunk, which does the hook's part and calls the original. Whatever the
 * loader binds afterwards finds the thunk, so even a constructor's threads are seen. */
#ifndef ARCTALLY_RUNTIME_ENTRY_REDIRECT_H
#define ARCTALLY_RUNTIME_ENTRY_REDIRECT_H

void redirect_start(void);

#endif
