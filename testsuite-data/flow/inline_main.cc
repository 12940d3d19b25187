/* SPDX-License-Identifier: GPL-3.0-or-later */
// With inline_other.cc: inline functions and templates shared between objects.
#include "inline.h"

#include <cstdio>

int main()
{
    Shape shape;
    long total = 0;
    for (int i = 0; i < 60; i++)
        total += clamp(i * 3 - 20) + collatz(i) + digest(i) + other_object(shape, i);
    std::printf("%ld\n", total);
}
