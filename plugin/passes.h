/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where our work goes in GCC's pipeline. docs/architecture.md says why. */
#ifndef ARCTALLY_PLUGIN_PASSES_H
#define ARCTALLY_PLUGIN_PASSES_H

#include "plugin/options.h"

namespace arctally {

void register_passes(const char *plugin_name, const options &chosen);

} // namespace arctally

#endif
