/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/embed.h"

#include "plugin/gcc.h"

namespace arctally {
namespace {

/* libtool marks the objects of a shared library with -DPIC. */
bool is_compiled_for_libtool()
{
    return flag_shlib &&
           std::any_of(save_decoded_options, save_decoded_options + save_decoded_options_count,
                       [](const cl_decoded_option &option) {
                           return option.opt_index == OPT_D && strcmp(option.arg, "PIC") == 0;
                       });
}

} // namespace

void forgo_lto_if_needed()
{
    if (flag_generate_lto && is_compiled_for_libtool()) {
        flag_generate_lto = 0;
        flag_fat_lto_objects = 1;
    }
}

void embed_runtime_if_needed(const char *plugin_path)
{
    if (!asm_out_file || !is_compiled_for_libtool())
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
