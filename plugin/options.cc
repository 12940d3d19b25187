/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/options.h"

namespace arctally {
namespace {

bool parse_mode(const std::string &name, profile_mode &mode)
{
    const std::pair<const char *, profile_mode> modes[] = {{"none", profile_mode::none},
                                                           {"arcs", profile_mode::arcs},
                                                           {"coverage", profile_mode::coverage},
                                                           {"pgo", profile_mode::pgo}};
    for (const auto &known : modes) {
        if (name == known.first) {
            mode = known.second;
            return true;
        }
    }
    return false;
}

/* Returns null, or what would have been right. */
const char *parse_argument(const plugin_argument &argument, options &parsed)
{
    const std::string key = argument.key, value = argument.value ? argument.value : "";
    if (key == "mode")
        return parse_mode(value, parsed.mode) ? nullptr : "mode=arcs, mode=coverage or mode=pgo";
    if (key == "dir") {
        parsed.directory = argument.value;
        return value.empty() ? "dir=PATH" : nullptr;
    }
    if (key == "fast") {
        parsed.fast = true;
        return argument.value ? "fast, with no value" : nullptr;
    }
    if (key == "addressing") {
        parsed.avoid_gs = true;
        return value == "tls" ? nullptr : "addressing=tls";
    }
    return "mode=arcs|coverage|pgo, dir=PATH, fast or addressing=tls";
}

} // namespace

bool parse_options(const plugin_name_args &plugin, options &parsed)
{
    parsed.plugin_path = plugin.full_name;
    for (int i = 0; i < plugin.argc; i++) {
        const plugin_argument &argument = plugin.argv[i];
        if (const char *right = parse_argument(argument, parsed)) {
            fprintf(stderr, "arctally: -fplugin-arg-%s-%s%s%s is not understood; use %s\n",
                    plugin.base_name, argument.key, argument.value ? "=" : "",
                    argument.value ? argument.value : "", right);
            return false;
        }
    }
    return true;
}

void turn_on_profiling(profile_mode mode)
{
    if (mode != profile_mode::none)
        profile_arc_flag = 1;
    if (mode == profile_mode::coverage)
        flag_test_coverage = 1;
    if (mode == profile_mode::pgo) {
        SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_profile_values, 1);
        SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_inline_functions, 1);
        SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_ipa_bit_cp, 1);
    }
}

} // namespace arctally
