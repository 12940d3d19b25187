/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The project's library. */
static __thread volatile long sink;

__attribute__((noinline)) void hot(void)
{
    sink++;
}
