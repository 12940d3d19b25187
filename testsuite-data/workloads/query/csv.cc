/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query.h"

#include <cctype>

static std::vector<std::string> split(const std::string &text, char separator)
{
    std::vector<std::string> parts;
    for (auto start = text.begin(); start != text.end();) {
        auto end = std::find(start, text.end(), separator);
        parts.emplace_back(start, end);
        start = end + (end != text.end());
    }
    return parts;
}

table read_csv(const std::string &text)
{
    std::vector<std::string> lines = split(text, '\n');
    table result = {split(lines.at(0), ','), {}};
    for (size_t i = 1; i < lines.size(); i++) {
        row &values = result.rows.emplace_back();
        for (std::string &cell : split(lines[i], ','))
            values.push_back(isdigit(cell[0]) ? value(std::stol(cell)) : value(std::move(cell)));
    }
    return result;
}

std::string write_csv(const table &source)
{
    std::string text;
    for (const std::string &name : source.columns)
        text += name + (&name == &source.columns.back() ? '\n' : ',');
    for (const row &values : source.rows)
        for (const value &cell : values)
            text += cell.text() + (&cell == &values.back() ? '\n' : ',');
    return text;
}
