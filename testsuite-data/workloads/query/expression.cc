/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query.h"

#include <cctype>

namespace
{

using node = std::unique_ptr<expression>;

template <typename function> node make_node(function compute)
{
    struct computed final : expression {
        explicit computed(function given) : work(std::move(given))
        {
        }
        value evaluate(const row &values) const override
        {
            return work(values);
        }
        function work;
    };
    return std::make_unique<computed>(std::move(compute));
}

template <typename function> node combine(node left, node right, function apply)
{
    return make_node([a = std::move(left), b = std::move(right), apply](const row &values) {
        return value(long(apply(a->evaluate(values), b->evaluate(values))));
    });
}

node parse_operand(token_reader &tokens, const table &scope)
{
    if (tokens.accept("(")) {
        node inner = parse_expression(tokens, scope);
        tokens.accept(")");
        return inner;
    }
    const std::string &token = tokens.take();
    if (isalpha(token[0]))
        return make_node([index = scope.column(token)](const row &all) { return all[index]; });
    value constant =
        isdigit(token[0]) ? value(std::stol(token)) : value(token.substr(1, token.size() - 2));
    return make_node([constant](const row &) { return constant; });
}

} // namespace

// Operators have no precedence, and group to the right.
node parse_expression(token_reader &tokens, const table &scope)
{
    node left = parse_operand(tokens, scope);
    auto with = [&](auto apply) {
        return combine(std::move(left), parse_expression(tokens, scope), apply);
    };
    if (tokens.accept("*"))
        return with([](const value &a, const value &b) { return a.number() * b.number(); });
    if (tokens.accept("%"))
        return with([](const value &a, const value &b) { return a.number() % b.number(); });
    if (tokens.accept("<"))
        return with([](const value &a, const value &b) { return a < b; });
    if (tokens.accept("="))
        return with([](const value &a, const value &b) { return a == b; });
    if (tokens.accept("or"))
        return with([](const value &a, const value &b) { return a.is_true() || b.is_true(); });
    return left;
}
