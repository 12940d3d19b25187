/* SPDX-License-Identifier: GPL-3.0-or-later */
// Template-heavy C++: deep inlining, COMDAT functions, virtual calls, exception edges.
#include "driver.h"

#include <nlohmann/json.hpp>

static long work()
{
    nlohmann::json items;
    for (int i = 0; i < 20000; i++)
        items.push_back({{"id", i},
                         {"name", "item" + std::to_string(i)},
                         {"v", {i * 0.5, i % 7 == 0, nullptr}}});

    long result = 0;
    for (int round = 0; round < 3; round++) {
        std::string text = items.dump();
        result += nlohmann::json::parse(text).size() + text.size();
    }
    return result;
}
