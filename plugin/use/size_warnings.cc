/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/size_warnings.h"

namespace arctally {
namespace {

/* Of a call that GCC may specialise. Otherwise null. */
tree size_argument(gimple *statement)
{
    for (const built_in_function code :
         {BUILT_IN_MEMCPY, BUILT_IN_MEMPCPY, BUILT_IN_MEMMOVE, BUILT_IN_MEMSET, BUILT_IN_BZERO})
        if (gimple_call_builtin_p(statement, code))
            return gimple_call_arg(statement, gimple_call_num_args(statement) - 1);
    return NULL_TREE;
}

} // namespace

/* A copy has a constant size, and the location of a call that has none. */
void silence_specialised_calls(function *fun)
{
    std::set<location_t> originals;
    std::vector<gimple *> constant_calls;
    basic_block block;
    FOR_EACH_BB_FN(block, fun) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            tree size = size_argument(gsi_stmt(at));
            if (size && TREE_CODE(size) == INTEGER_CST)
                constant_calls.push_back(gsi_stmt(at));
            else if (size)
                originals.insert(gimple_location(gsi_stmt(at)));
        }
    }
    for (gimple *call : constant_calls)
        if (originals.count(gimple_location(call)))
            silence_statement(call);
}

} // namespace arctally
