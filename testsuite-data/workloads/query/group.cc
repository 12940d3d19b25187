/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query.h"

table sum_by(const table &source, const std::string &key, const expression &term)
{
    std::map<value, long> sums;
    size_t index = source.column(key);
    for (const row &values : source.rows)
        sums[values[index]] += term.evaluate(values).number();
    table result = {{key, "total"}, {}};
    for (const auto &[group, sum] : sums)
        result.rows.push_back({group, value(sum)});
    return result;
}
