/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin's entry. Until the version check has passed, nothing may touch GCC: not even a static
 * initialiser. */
#include "plugin/emit.h"
#include "plugin/notes_file.h"
#include "plugin/passes.h"
#include "plugin/use/command_line.h"
#include "plugin/use/use.h"

#include <plugin-version.h>

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;

namespace {

/* GCC's own check also compares configure lines, which differ for a relocated compiler. */
bool is_our_gcc(const plugin_name_args &plugin, const plugin_gcc_version &found)
{
    if (strcmp(found.basever, gcc_version.basever) == 0 &&
        strcmp(found.datestamp, gcc_version.datestamp) == 0)
        return true;
    fprintf(stderr,
            "arctally: %s was built for GCC %s (%s), but this is GCC %s (%s); build one for this "
            "compiler with `make TARGET_GCC=COMPILER`, and find it with "
            "`arctally --print-plugin COMPILER`\n",
            plugin.full_name, gcc_version.basever, gcc_version.datestamp, found.basever,
            found.datestamp);
    return false;
}

} // namespace

EXPORTED int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    using namespace arctally;
    /* To return a failure would add a second, vaguer message. */
    if (!is_our_gcc(*plugin, *version))
        exit(FATAL_EXIT_CODE);
    options chosen;
    const char *profile = requested_profile();
    if (profile)
        chosen.mode = profile_mode::none;
    if (!parse_options(*plugin, chosen))
        exit(FATAL_EXIT_CODE);

    static plugin_info about = {ARCTALLY_VERSION,
                                "mode=arcs|coverage|pgo, dir=PATH, fast, addressing=tls"};
    register_callback(plugin->base_name, PLUGIN_INFO, nullptr, &about);
    register_callback(plugin->base_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                      const_cast<ggc_root_tab *>(portable_emitter_roots));
    if (strcmp(lang_hooks.name, "GNU GIMPLE") != 0) {
        turn_on_profiling(chosen.mode);
        if (gcc_instruments())
            request_notes_file();
        if (profile)
            register_profile_use(plugin->base_name, profile);
    }
    register_passes(plugin->base_name, chosen);
    return 0;
}
