/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/embed.h"

#include "plugin/gcc.h"

namespace arctally {
namespace {

/* libtool marks the objects of a shared library with -DPIC. */
bool is_compiled_for_libtool()
{
    return std::any_of(save_decoded_options, save_decoded_options + save_decoded_options_count,
                       [](const cl_decoded_option &option) {
                           return option.opt_index == OPT_D && strcmp(option.arg, "PIC") == 0;
                       });
}

} // namespace

void embed_runtime_if_needed(const char *plugin_path)
{
    /* With -flto the link makes the code, and cannot do that without the plugin. */
    if (!flag_shlib || flag_generate_lto || !asm_out_file || !is_compiled_for_libtool())
        return;
    const std::string path = std::string(plugin_path, lbasename(plugin_path)) + "../embedded.s";
    std::ifstream file(path);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    if (text.empty())
        fatal_error(UNKNOWN_LOCATION, "arctally: cannot read %s; install arctally again",
                    path.c_str());
    fputs(text.c_str(), asm_out_file);
}

} // namespace arctally
