/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query.h"

void sort_by(table &target, const std::string &key, bool descending)
{
    size_t index = target.column(key);
    std::stable_sort(target.rows.begin(), target.rows.end(), [=](const row &a, const row &b) {
        return descending ? b[index] < a[index] : a[index] < b[index];
    });
}
