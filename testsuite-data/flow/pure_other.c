/* SPDX-License-Identifier: GPL-3.0-or-later */
__attribute__((pure)) int weight(const int *number)
{
    return *number > 1 ? 7 : 3;
}
