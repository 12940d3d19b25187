/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = the sum of the arguments to plugin_run: build instrumented, -shared -fPIC, for
 * dlopen_dlclose.c. */
#include "../hot.h"

void plugin_run(long n)
{
    run(n);
}
