/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Both objects have a copy of this, which reports show as one function. */
static inline long clamp(long value)
{
    return value > 100 ? 100 : value;
}

long restock(long items);
