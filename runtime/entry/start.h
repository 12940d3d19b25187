/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* How a module's start and end get run. */
#ifndef ARCTALLY_RUNTIME_ENTRY_START_H
#define ARCTALLY_RUNTIME_ENTRY_START_H

#include "base/system.h"
#include "runtime/os/log.h"

#include <stdio.h>

/* Each kind of module defines this, and runs it before any of its constructors. Links name it. */
void __arctally_start(int argc, char **argv, char **environment)
    __attribute__((visibility("hidden")));

/* Puts a function before, or after, all that a priority can order. */
#define RUN_IN(section_name, function)                  \
    static __typeof__(function) *const function##_entry \
        __attribute__((used, section(section_name))) = function
#define FIRST_CONSTRUCTOR(function) RUN_IN(".init_array.00000", function)
#define LAST_DESTRUCTOR(function) RUN_IN(".fini_array.00000", function)

/* For a program that is in `exit`, with no lock of ours: ends it with status 1, as
 * GCOV_EXIT_AT_ERROR asks. */
static inline void exit_with_failure(void)
{
    fflush(NULL);
    SYSTEM(exit_group, 1);
}

#endif
