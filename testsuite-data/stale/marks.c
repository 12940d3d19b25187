/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "marks.h"

long total;
int extra_item = 500, usual_divisor = 7;
char text[64];
#ifdef SMALLER_BUFFER
size_t usual_size = 4;
#else
size_t usual_size = 24;
#endif

#define MARK(name)                         \
    __attribute__((noipa)) void name(void) \
    {                                      \
        total++;                           \
    }

MARK(often)
MARK(seldom)
MARK(rarely)
MARK(looping)
MARK(never)
MARK(added)

void use(char *buffer)
{
    total += *buffer;
}

#ifdef MOVED
#include "sort_item.h"
#endif
