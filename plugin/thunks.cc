/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/thunks.h"

#include "plugin/profile_pass.h"

namespace arctally {
namespace {

/* With a count of 0, a busy thunk's call would be compiled as cold code. */
void repair_thunk(tree decl)
{
    cgraph_node *node = cgraph_node::get(decl);
    function *fun = DECL_STRUCT_FUNCTION(decl);
    if (!node || !node->former_thunk_p() || !fun || !fun->cfg)
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, fun)
        if (!block->count.nonzero_p())
            block->count = ENTRY_BLOCK_PTR_FOR_FN(fun)->count;
}

} // namespace

void start_repairing_thunks()
{
    flag_profile_correction = 1;
    after_instrumenting(repair_thunk);
}

} // namespace arctally
