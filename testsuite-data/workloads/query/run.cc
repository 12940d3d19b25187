/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query.h"

// A query is a table's name, then steps that each change the table so far.
table run_query(const database &tables, const std::string &text)
{
    token_reader tokens(tokenise(text));
    table result = tables.at(tokens.take());
    while (!tokens.at_end()) {
        if (tokens.accept("where")) {
            auto test = parse_expression(tokens, result);
            auto fails = [&](const row &values) { return !test->evaluate(values).is_true(); };
            auto &rows = result.rows;
            rows.erase(std::remove_if(rows.begin(), rows.end(), fails), rows.end());
        } else if (tokens.accept("join")) {
            const table &other = tables.at(tokens.take());
            result = join(result, other, tokens.take());
        } else if (tokens.accept("sum")) {
            auto term = parse_expression(tokens, result);
            result = sum_by(result, tokens.take(), *term);
        } else {
            bool descending = tokens.take() == "descending";
            sort_by(result, tokens.take(), descending);
        }
    }
    return result;
}
