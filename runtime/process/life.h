/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The steps of a module's life that executables and libraries have in common. */
#ifndef ARCTALLY_RUNTIME_PROCESS_LIFE_H
#define ARCTALLY_RUNTIME_PROCESS_LIFE_H

#include <stdbool.h>

/* Joins the registry, reads the settings and starts to count. False when memory has run out. */
bool life_begin(char **environment);

/* For when the program is in `exit`: ends it with status 1 if GCOV_EXIT_AT_ERROR asks for that. */
void life_fail_if_demanded(void);

/* Each kind of module defines this, and runs it before any of its constructors. Links name it. */
void __arctally_start(int argc, char **argv, char **environment)
    __attribute__((visibility("hidden")));

/* Puts a function before, or after, all that a priority can order. */
#define LIFE_RUN_IN(section_name, function)             \
    static __typeof__(function) *const function##_entry \
        __attribute__((used, section(section_name))) = function
#define LIFE_FIRST_CONSTRUCTOR(function) LIFE_RUN_IN(".init_array.00000", function)
#define LIFE_LAST_DESTRUCTOR(function) LIFE_RUN_IN(".fini_array.00000", function)

#endif
