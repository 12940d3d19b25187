/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/command_line.h"

/* These are in the C family's compilers or in Fortran's, and null in the others. GCC installs no
 * header for most of them. */
class mkdeps;
struct cpp_reader;
extern cpp_reader *parse_in __attribute__((weak));
mkdeps *cpp_get_deps(cpp_reader *) __attribute__((weak));
void deps_add_dep(mkdeps *, const char *) __attribute__((weak));
bool gfc_cpp_enabled() __attribute__((weak));
bool gfc_cpp_makedep() __attribute__((weak));
void gfc_cpp_add_dep(const char *, bool) __attribute__((weak));

namespace arctally {
namespace {

const char *dependency;
void (*finish_front_end)();

/* The front end writes the dependencies as it finishes. The source must stay the first of them. */
void finish_with_dependency()
{
    if (gfc_cpp_add_dep) {
        if (gfc_cpp_enabled() && gfc_cpp_makedep())
            gfc_cpp_add_dep(dependency, false);
    } else if (&parse_in && parse_in) {
        if (mkdeps *dependencies = cpp_get_deps(parse_in))
            deps_add_dep(dependencies, dependency);
    }
    finish_front_end();
}

} // namespace

const char *requested_profile()
{
    const char *path = nullptr;
    for (unsigned i = 0; i < save_decoded_options_count; i++)
        if (save_decoded_options[i].opt_index == OPT_fprofile_use_)
            path = save_decoded_options[i].arg;
    return path && flag_branch_probabilities && portable_is_meant(path) ? path : nullptr;
}

const char *requested_gcda_folder()
{
    const char *folder = nullptr;
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        const cl_decoded_option &option = save_decoded_options[i];
        if (option.opt_index == OPT_fprofile_generate_ || option.opt_index == OPT_fprofile_dir_)
            folder = option.arg;
    }
    return folder;
}

void hide_profile_folder()
{
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        cl_decoded_option &option = save_decoded_options[i];
        if (option.opt_index == OPT_fprofile_use_)
            option.orig_option_with_args_text = option.canonical_option[0] =
                concat("-fprofile-use=", lbasename(option.arg), nullptr);
    }
}

void add_to_dependencies(const char *path)
{
    dependency = path;
    finish_front_end = lang_hooks.finish;
    lang_hooks.finish = finish_with_dependency;
}

} // namespace arctally
