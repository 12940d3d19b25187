/* SPDX-License-Identifier: GPL-3.0-or-later */
// Functions that two objects both define. The linker keeps one copy; inlining makes more.
#ifndef INLINE_H
#define INLINE_H

inline int clamp(int value)
{
    return value < 0 ? 0 : value > 50 ? 50 : value;
}

__attribute__((noinline)) inline int collatz(int value)
{
    int steps = 0;
    for (; value > 1; steps++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    return steps;
}

// Too large to be inlined early, so that its counters travel with it.
template <typename Number> Number digest(Number value)
{
    Number result = 0;
    for (int i = 0; i < 12; i++) {
        if (i % 3 == 0)
            result += value / (i + 1);
        else if (result > 40)
            result -= collatz(i);
        else
            result += clamp(static_cast<int>(value) - i);
    }
    return result;
}

struct Shape {
    virtual ~Shape() = default;
    virtual int area(int side) const
    {
        return side > 9 ? collatz(side) : side * side;
    }
};

int other_object(const Shape &shape, int value);

#endif
