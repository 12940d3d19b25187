/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "../driver.h"
#include "query.h"

static const char *const queries[] = {
    "orders where (amount < 400) or (item = 'item7') ascending item",
    "orders join customers customer sum amount * price city descending total",
    "orders where (id % 3) = 1 join customers customer descending name",
    "orders sum amount item",
    "customers sum name city",
};

static table made_up(std::vector<std::string> columns, long count, row (*make)(long, long))
{
    table result = {std::move(columns), {}};
    for (long i = 0; i < count; i++)
        result.rows.push_back(make(i, i * 2654435761 % 1000003));
    return read_csv(write_csv(result));
}

static value named(const char *prefix, long number)
{
    return value(prefix + std::to_string(number));
}

static long work()
{
    database tables;
    tables["customers"] = made_up({"customer", "name", "city"}, 2000, [](long i, long noise) {
        return row{value(i), named("a customer called ", noise), named("city", noise % 90)};
    });
    tables["orders"] =
        made_up({"id", "customer", "item", "amount", "price"}, 10000, [](long i, long noise) {
            return row{value(i), value(noise % 2100), named("item", noise % 311),
                       value(noise % 997), value(noise % 53)};
        });
    long result = 0;
    for (int round = 0; round < 4; round++) {
        for (const char *query : queries) {
            try {
                result += long(write_csv(run_query(tables, query)).size());
            } catch (const std::domain_error &) {
                result++;
            }
        }
    }
    return result;
}
