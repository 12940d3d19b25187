/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/inlining.h"

#include "plugin/gcc.h"

namespace arctally {

void raise_inlining_limits()
{
    std::set<cl_optimization *> settings;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        settings.insert(opts_for_fn(node->decl));
    for (cl_optimization *limits : settings) {
        limits->x_param_max_inline_insns_auto +=
            std::min(limits->x_param_max_inline_insns_auto, 20);
        limits->x_param_max_inline_insns_single +=
            std::min(limits->x_param_max_inline_insns_single, 20);
    }
}

} // namespace arctally
