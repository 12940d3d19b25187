/* SPDX-License-Identifier: GPL-3.0-or-later */
// See inline_main.cc.
#include "inline.h"

int other_object(const Shape &shape, int value)
{
    int (*volatile indirect)(int) = value % 4 ? collatz : clamp;
    Shape own;
    return digest(value + 1) + static_cast<int>(digest(value * 0.5)) + indirect(value) +
           (value % 2 ? shape : own).area(value);
}
