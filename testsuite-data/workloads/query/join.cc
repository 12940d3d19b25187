/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query.h"

#include <unordered_map>

table join(const table &left, const table &right, const std::string &key)
{
    auto hash = [](const value &cell) { return cell.hash(); };
    std::unordered_multimap<value, const row *, decltype(hash)> index(right.rows.size(), hash);
    size_t left_key = left.column(key), right_key = right.column(key);
    for (const row &values : right.rows)
        index.emplace(values[right_key], &values);

    table result = {left.columns, {}};
    result.columns.insert(result.columns.end(), right.columns.begin(), right.columns.end());
    for (const row &values : left.rows) {
        for (auto [match, end] = index.equal_range(values[left_key]); match != end; ++match) {
            row &joined = result.rows.emplace_back(values);
            joined.insert(joined.end(), match->second->begin(), match->second->end());
        }
    }
    return result;
}
