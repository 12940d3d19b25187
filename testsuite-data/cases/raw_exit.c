/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: ends with _exit(0). */
#include <unistd.h>

#include "hot.h"

int main(void)
{
    run(1000);
    _exit(0);
}
