/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* How a module's start and end get run. */
#ifndef ARCTALLY_RUNTIME_ENTRY_START_H
#define ARCTALLY_RUNTIME_ENTRY_START_H

#include "base/system.h"
#include "runtime/os/log.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Each kind of module defines this, and runs it before any of its constructors. Links name it. */
void __arctally_start(int argc, char **argv, char **environment)
    __attribute__((visibility("hidden")));

/* Puts a function before, or after, all that a priority can order. */
#define RUN_IN(section_name, function)                  \
    static __typeof__(function) *const function##_entry \
        __attribute__((used, section(section_name))) = function
#define FIRST_CONSTRUCTOR(function) RUN_IN(".init_array.00000", function)
#define LAST_DESTRUCTOR(function) RUN_IN(".fini_array.00000", function)

/* glibc's pthread_atfork and at_quick_exit are stubs that need __dso_handle, which a link with
 * -nostartfiles lacks. So these call what the stubs call, with a handle of our own. */
#ifdef __GLIBC__
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *handle);
int __cxa_at_quick_exit(void (*function)(void), void *handle);
void __cxa_finalize(void *handle);
#define on_fork(parent, child) __register_atfork(NULL, parent, child, own_log)
#define on_quick_exit(function) __cxa_at_quick_exit(function, own_log)
#define forget_fork_handlers() __cxa_finalize(own_log)
#else
#define on_fork(parent, child) pthread_atfork(NULL, parent, child)
#define on_quick_exit(function) at_quick_exit(function)
#define forget_fork_handlers() ((void)0) /* musl unloads nothing. */
#endif

/* With no lock of ours: writes the program's streams, and ends it with status 1. */
static inline void exit_with_failure(void)
{
    fflush(NULL);
    SYSTEM(exit_group, 1);
}

#endif
