/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <stddef.h>

#ifdef RENAMED
#define sort_item place_item
#endif

extern long total;
extern int extra_item, usual_divisor;
extern size_t usual_size;
extern char text[64];

void often(void), seldom(void), rarely(void), looping(void), never(void), added(void);
void use(char *buffer);
void sort_item(int item);
