/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Deep recursion through large switches, with hardly a loop: libiberty's C++ demangler. Link with
 * cp-demangle.c; INPUT names a file of mangled names.
 */
#include "driver.h"

#include <string.h>

enum { ROUNDS = 16, WITH_PARAMETERS = 3, MAX_NAME = 4096 };

char *cplus_demangle_v3(const char *mangled, int options);

static long work(void)
{
    FILE *file = fopen(INPUT, "r");
    if (!file)
        abort();
    long result = 0;
    char name[MAX_NAME];
    for (int round = 0; round < ROUNDS; round++) {
        rewind(file);
        while (fgets(name, sizeof name, file)) {
            name[strcspn(name, "@\n")] = '\0';
            char *plain = cplus_demangle_v3(name, WITH_PARAMETERS);
            result += plain ? (long)strlen(plain) : 0;
            free(plain);
        }
    }
    fclose(file);
    return result;
}
