/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/coverage_info.h"

#include "plugin/function_facts.h"
#include "plugin/paths.h"
#include "plugin/trees.h"

namespace arctally {
namespace {

/* What a link-time optimiser with no plugin will be left asking for. */
const char missing_function[] = "__arctally_link_with_the_plugin_when_using_flto";

std::vector<tree> members_of(tree constructor)
{
    std::vector<tree> members;
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(constructor); i++)
        members.push_back(CONSTRUCTOR_ELT(constructor, i)->value);
    return members;
}

/* What a pointer in an initialiser points to, or null. */
tree pointee(tree pointer)
{
    STRIP_NOPS(pointer);
    if (TREE_CODE(pointer) != ADDR_EXPR)
        return NULL_TREE;
    return get_base_address(TREE_OPERAND(pointer, 0));
}

uint32_t number_of(tree constant)
{
    return static_cast<uint32_t>(TREE_INT_CST_LOW(constant));
}

void remove_variable(tree variable)
{
    if (varpool_node *node = varpool_node::get(variable))
        node->remove();
}

/* key, ident, lineno_checksum, cfg_checksum, then {length, array} for each kind in use. */
covered_function read_function(tree variable, uint32_t kinds)
{
    const std::vector<tree> members = members_of(DECL_INITIAL(variable));
    covered_function function = {};
    function.head.ident = number_of(members[1]);
    function.head.lineno_checksum = number_of(members[2]);
    function.head.cfg_checksum = number_of(members[3]);
    for (tree counter : members_of(members[4])) {
        const int kind = ctz_hwi(kinds);
        kinds &= kinds - 1;
        const std::vector<tree> parts = members_of(counter);
        const uint32_t length = number_of(parts[0]);
        function.counters[kind] = length ? pointee(parts[1]) : NULL_TREE;
        function.head.words[kind] = length;
        /* The length of these arrays is not to be trusted: see number_sites. */
        if (length && counter_has_values(kind)) {
            const function_facts *facts = find_facts(function.counters[COUNTER_ARCS]);
            const size_t sites = facts ? facts->site_blocks[kind].size() : length / gcc_site_words;
            function.head.words[kind] = static_cast<uint32_t>(sites * TOPN_WORDS);
        }
    }
    return function;
}

tree find_gcov_info()
{
    varpool_node *node;
    FOR_EACH_DEFINED_VARIABLE(node) {
        const char *name = name_of(node->decl);
        if (name[0] == '*' && strstr(name, "LPBX0"))
            return node->decl;
    }
    return NULL_TREE;
}

gcall *registration_call(cgraph_node *node)
{
    if (!DECL_ARTIFICIAL(node->decl) || !node->callees ||
        !(DECL_STATIC_CONSTRUCTOR(node->decl) || DECL_STATIC_DESTRUCTOR(node->decl)))
        return nullptr;
    const std::string name = name_of(node->callees->callee->decl);
    return name == "__gcov_init" || name == "__gcov_exit" ? node->callees->call_stmt : nullptr;
}

std::vector<cgraph_node *> registration_functions()
{
    std::vector<cgraph_node *> found;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        if (registration_call(node))
            found.push_back(node);
    return found;
}

} // namespace

/* version, next, stamp, [checksum], filename, merge functions, function count, functions. */
bool take_coverage_info(coverage_info &info)
{
    tree variable = find_gcov_info();
    if (!variable)
        return false;
    const std::vector<tree> members = members_of(DECL_INITIAL(variable));
    const size_t filename = members.size() - 4;
    info.head = {};
    info.head.gcov_version = number_of(members[0]);
    info.head.stamp = number_of(members[2]);
    info.head.checksum = filename > 3 ? number_of(members[3]) : 0;
    info.head.gcda_path = TREE_STRING_POINTER(pointee(members[filename]));
    info.head.directory = choose_recorded_directory(info.head.gcda_path);

    const std::vector<tree> merges = members_of(members[filename + 1]);
    for (size_t kind = 0; kind < merges.size(); kind++)
        info.head.kinds |= uint32_t(!integer_zerop(merges[kind])) << kind;
    if (info.head.kinds >> COUNTER_KINDS)
        fatal_error(UNKNOWN_LOCATION, "arctally: this GCC has a kind of counter that the plugin "
                                      "does not know; use a newer arctally");

    tree list = pointee(members.back());
    for (tree pointer : members_of(DECL_INITIAL(list))) {
        info.functions.push_back(read_function(pointee(pointer), info.head.kinds));
        remove_variable(pointee(pointer));
    }
    info.head.function_count = static_cast<uint32_t>(info.functions.size());
    remove_variable(list);
    remove_variable(variable);
    return true;
}

void remove_registration()
{
    for (cgraph_node *node : registration_functions())
        node->remove();
}

void defer_registration()
{
    for (cgraph_node *node : registration_functions()) {
        push_cfun(DECL_STRUCT_FUNCTION(node->decl));
        gcall *call = registration_call(node);
        const bool is_init = gimple_call_num_args(call) > 0;
        const std::string name = std::string(missing_function) + (is_init ? "" : "_");
        tree type = build_function_type_list(void_type_node, is_init ? ptr_type_node : NULL_TREE,
                                             NULL_TREE);
        tree callee = build_fn_decl(name.c_str(), type);
        DECL_ASSEMBLER_NAME(callee);
        gimple_call_set_fndecl(call, callee);
        gimple_call_set_fntype(call, type);
        if (is_init)
            gimple_call_set_arg(call, 0, null_pointer_node);
        update_stmt(call);
        cgraph_edge::rebuild_edges();
        pop_cfun();
    }
}

void finish_registration(function *fun)
{
    if (!DECL_ARTIFICIAL(fun->decl))
        return;
    bool found = false, does_more = false;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        for (gimple *statement : statements_of(block)) {
            if (starts_with(callee_name(statement), missing_function)) {
                remove_statement(statement);
                found = true;
            } else if (gimple_code(statement) != GIMPLE_RETURN) {
                does_more = true;
            }
        }
    }
    if (found)
        cgraph_edge::rebuild_edges();
    if (found && !does_more)
        DECL_STATIC_CONSTRUCTOR(fun->decl) = DECL_STATIC_DESTRUCTOR(fun->decl) = 0;
}

} // namespace arctally
