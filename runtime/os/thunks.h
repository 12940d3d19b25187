/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* A function pointer that carries a second one.
 *
 * libc calls some functions with no argument that we could use to say what they stand in for. A
 * thunk jumps to its handler with the caller's arguments, and with its target as one more. The
 * thunks are part of the program's text, so no memory is ever made executable. For x86-64. */
#ifndef ARCTALLY_RUNTIME_OS_THUNKS_H
#define ARCTALLY_RUNTIME_OS_THUNKS_H

#include <stdbool.h>
#include <stdint.h>

/* A handler's last parameter. As a vector it has a register of its own, however many integers and
 * pointers come before it. */
typedef uintptr_t thunk_target __attribute__((vector_size(sizeof(uintptr_t))));

#define THUNK_TARGET(function) ((thunk_target){(uintptr_t)(function)})

/* Returns the thunk for `target`, which lasts for as long as that is loaded. If `target` is a thunk
 * already, or after a message if none is left, it returns `target`. It takes no lock. */
void *thunk_for(void *handler, void *target);

/* Returns the thunk that `target` has, or null. */
void *thunk_of(const void *target);

#endif
