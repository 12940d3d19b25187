/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Usage: bench label|dump|none TESTS [LIBRARY...]. Each test calls 200 functions, drawn from the
 * whole program and the libraries, which hold copies of its objects.
 * With `dump` it does what libgcov's users do: writes all .gcda files to a folder of the test's
 * own, which spares them the copy, and resets the counters. */
#include <arctally.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { OBJECTS = 200, FUNCTIONS = 500, CALLS = 200, MOST_MODULES = 10 };

void __gcov_dump(void);
void __gcov_reset(void);

typedef int (*const *const object)(int);
extern object objects[OBJECTS];

int main(int argc, char **argv)
{
    object *modules[MOST_MODULES] = {objects};
    int module_count = 1;
    for (; 2 + module_count < argc && module_count < MOST_MODULES; module_count++)
        modules[module_count] = dlsym(dlopen(argv[2 + module_count], RTLD_NOW), "objects");

    unsigned long long state = 1;
    for (long test = 0, count = argc > 2 ? strtol(argv[2], NULL, 10) : 0; test < count; test++) {
        char name[32];
        snprintf(name, sizeof name, "test%ld", test);
        if (*argv[1] == 'l')
            arctally_label(name);
        for (int i = 0; i < CALLS; i++) {
            state = state * 6364136223846793005 + 1442695040888963407;
            object *module = modules[i % module_count];
            module[(state >> 48) % OBJECTS][(state >> 30) % FUNCTIONS]((int)(state >> 20) & 3);
        }
        if (*argv[1] == 'd') {
            setenv("GCOV_PREFIX", name, 1);
            __gcov_dump();
            __gcov_reset();
        }
    }
    arctally_label(NULL);
    return 0;
}
