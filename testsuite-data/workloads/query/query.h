/* SPDX-License-Identifier: GPL-3.0-or-later */
// A small query engine in many objects. They all inline the same classes and templates from here.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

class value
{
  public:
    value() = default;
    explicit value(long number) : held(number)
    {
    }
    explicit value(std::string text) : held(std::move(text))
    {
    }

    bool is_text() const
    {
        return std::holds_alternative<std::string>(held);
    }
    bool is_true() const
    {
        return is_text() ? !std::get<std::string>(held).empty() : number();
    }

    long number() const
    {
        if (is_text())
            throw std::domain_error("not a number: " + text());
        return std::get<long>(held);
    }

    std::string text() const
    {
        return is_text() ? std::get<std::string>(held) : std::to_string(std::get<long>(held));
    }

    size_t hash() const
    {
        return std::hash<decltype(held)>()(held);
    }
    bool operator==(const value &other) const
    {
        return held == other.held;
    }
    bool operator<(const value &other) const
    {
        return held < other.held;
    }

  private:
    std::variant<long, std::string> held;
};

using row = std::vector<value>;

struct table {
    std::vector<std::string> columns;
    std::vector<row> rows;

    size_t column(const std::string &name) const
    {
        auto found = std::find(columns.begin(), columns.end(), name);
        if (found == columns.end())
            throw std::out_of_range("no column " + name);
        return found - columns.begin();
    }
};

class token_reader
{
  public:
    explicit token_reader(std::vector<std::string> all) : tokens(std::move(all))
    {
    }

    bool at_end() const
    {
        return next == tokens.size();
    }
    const std::string &take()
    {
        return tokens.at(next++);
    }

    bool accept(const char *wanted)
    {
        bool is_next = !at_end() && tokens[next] == wanted;
        next += is_next;
        return is_next;
    }

  private:
    std::vector<std::string> tokens;
    size_t next = 0;
};

struct expression {
    virtual ~expression() = default;
    virtual value evaluate(const row &values) const = 0;
};

using database = std::map<std::string, table>;

std::vector<std::string> tokenise(const std::string &text);
std::unique_ptr<expression> parse_expression(token_reader &tokens, const table &scope);
table read_csv(const std::string &text);
std::string write_csv(const table &source);
table join(const table &left, const table &right, const std::string &key);
table sum_by(const table &source, const std::string &key, const expression &term);
void sort_by(table &target, const std::string &key, bool descending);
table run_query(const database &tables, const std::string &text);
