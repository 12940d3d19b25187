/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000: returns from main. */
#include "hot.h"

int main(void)
{
    run(1000);
    return 0;
}
