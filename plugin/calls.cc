/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/calls.h"

namespace arctally {
namespace {

struct property_record {
    bool holds;
    size_t unsettled_callees;
    std::vector<property_record *> callers;
};

using property_records = std::unordered_map<cgraph_node *, property_record>;

/* Settles functions from the leaves up. Those that are left recurse, or call one that does. */
void deny_recursive(property_records &records)
{
    std::vector<property_record *> settled;
    for (auto &entry : records)
        if (!entry.second.unsettled_callees)
            settled.push_back(&entry.second);
    for (size_t i = 0; i < settled.size(); i++)
        for (property_record *caller : settled[i]->callers)
            if (--caller->unsettled_callees == 0)
                settled.push_back(caller);
    for (auto &entry : records)
        entry.second.holds &= !entry.second.unsettled_callees;
}

void deny_callers(property_records &records)
{
    std::vector<property_record *> denied;
    for (auto &entry : records)
        if (!entry.second.holds)
            denied.push_back(&entry.second);
    for (size_t i = 0; i < denied.size(); i++)
        for (property_record *caller : denied[i]->callers)
            if (std::exchange(caller->holds, false))
                denied.push_back(caller);
}

} // namespace

cgraph_node *known_callee(function *fun, const gimple *statement)
{
    tree decl = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    cgraph_node *node = decl ? cgraph_node::get(decl) : nullptr;
    if (!node)
        return nullptr;
    availability available;
    node = node->ultimate_alias_target(&available, cgraph_node::get(fun->decl));
    return available >= AVAIL_AVAILABLE ? node : nullptr;
}

std::vector<cgraph_node *> functions_with_property(property_test test, bool allow_recursion)
{
    property_records records;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        std::vector<cgraph_node *> callees;
        property_record &record = records[node];
        record.holds = test(node, callees);
        record.unsettled_callees = callees.size();
        for (cgraph_node *callee : callees)
            records[callee].callers.push_back(&record);
    }
    if (!allow_recursion)
        deny_recursive(records);
    deny_callers(records);

    std::vector<cgraph_node *> found;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        if (records[node].holds)
            found.push_back(node);
    return found;
}

} // namespace arctally
