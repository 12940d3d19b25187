/* SPDX-License-Identifier: GPL-3.0-or-later */
// The standard library's templates: regex, containers, sorting, std::function and std::variant.
#include "driver.h"

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <regex>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace
{

constexpr int LINES = 40000;

using Token = std::variant<std::string, long>;

struct Concordance {
    std::unordered_map<std::string, std::vector<int>> words;
    std::map<long, int> numbers;
    int line = 0;

    void operator()(const std::string &word)
    {
        words[word].push_back(line);
    }
    void operator()(long number)
    {
        numbers[number]++;
    }
};

void scan(const std::string &line, const std::function<void(const Token &)> &take)
{
    static thread_local const std::regex token("([A-Za-z_]\\w*)|(\\d{1,9})");
    for (std::sregex_iterator match(line.begin(), line.end(), token), end; match != end; ++match)
        take((*match)[1].matched ? Token(match->str()) : Token(std::stol(match->str())));
}

} // namespace

static long work()
{
    Concordance concordance;
    std::ifstream text(INPUT);
    for (std::string line; concordance.line < LINES && std::getline(text, line); concordance.line++)
        scan(line, [&](const Token &token) { std::visit(concordance, token); });

    std::vector<std::pair<std::string, size_t>> ranking;
    for (const auto &[word, lines] : concordance.words)
        ranking.emplace_back(word, lines.size());
    std::sort(ranking.begin(), ranking.end());
    std::stable_sort(ranking.begin(), ranking.end(), [](const auto &left, const auto &right) {
        return left.second > right.second;
    });
    return static_cast<long>(ranking.size() + ranking.at(0).second + concordance.numbers.size());
}
