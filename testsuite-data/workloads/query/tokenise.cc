/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query.h"

#include <cctype>

std::vector<std::string> tokenise(const std::string &text)
{
    std::vector<std::string> tokens;
    for (auto start = text.begin(); start != text.end();) {
        auto end = std::find_if(start, text.end(), [](char c) { return !isalnum(c) && c != '\''; });
        end += end == start;
        if (*start != ' ')
            tokens.emplace_back(start, end);
        start = end;
    }
    return tokens;
}
