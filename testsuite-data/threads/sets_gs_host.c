/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000 before it points %gs at its heap, and 1000 after. Fails with 2 if the heap changes. */
#include <stdlib.h>

#include "../cases/hot.h"

void set_gs(void *base);

int main(void)
{
    enum { WORDS = 1 << 20 }; /* They reach past a program that is not position-independent. */
    volatile long *heap = calloc(WORDS, sizeof *heap);
    run(1000);
    set_gs((void *)heap);
    run(1000);
    for (int i = 0; i < WORDS; i++)
        if (heap[i])
            return 2;
    return 0;
}
