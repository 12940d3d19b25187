/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: ends with abort(); must still die of SIGABRT. */
#include <stdlib.h>

#include "hot.h"

int main(void)
{
    run(1000);
    abort();
}
