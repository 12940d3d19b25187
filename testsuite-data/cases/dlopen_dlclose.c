/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 3000, in support/plugin.c (argv[1]): three rounds of dlopen, 1000 calls, dlclose. */
#include <dlfcn.h>

int main(int argc, char **argv)
{
    for (int round = 0; round < 3; round++) {
        void *lib = argc > 1 ? dlopen(argv[1], RTLD_NOW) : 0;
        if (!lib)
            return 1;
        ((void (*)(long))dlsym(lib, "plugin_run"))(1000);
        dlclose(lib);
    }
    return 0;
}
