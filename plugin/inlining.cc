/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/inlining.h"

#include "plugin/gcc.h"

namespace arctally {

void raise_inlining_limits()
{
    if (flag_branch_probabilities)
        return;
    std::set<cl_optimization *> settings;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        settings.insert(opts_for_fn(node->decl));
    for (cl_optimization *limits : settings) {
        for (int *limit :
             {&limits->x_param_max_inline_insns_auto, &limits->x_param_max_inline_insns_single})
            *limit += std::min(*limit, 20);
        /* Or small calls would use up the object's allowance before the important ones. */
        limits->x_param_inline_unit_growth += std::min(limits->x_param_inline_unit_growth, 40);
    }
}

} // namespace arctally
