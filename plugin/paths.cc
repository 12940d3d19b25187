/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/paths.h"

namespace arctally {
namespace {

bool hides_directory;

/* Under -fprofile-dir, GCC puts the folder into the file's name, with # for each slash. */
bool reveals_directory(const char *gcda_path)
{
    const std::string directory = std::string(get_src_pwd()) + '/';
    std::string path = gcda_path;
    std::replace(path.begin(), path.end(), '#', '/');
    return path.find(directory) != std::string::npos || strstr(gcda_path, directory.c_str());
}

} // namespace

const char *choose_recorded_directory(const char *gcda_path)
{
    const char *real = get_src_pwd(), *mapped = remap_debug_filename(real);
    const bool has_seed = local_tick == ~0U, is_mapped = strcmp(real, mapped) != 0;
    const bool debug_info_reveals = debug_info_level > DINFO_LEVEL_NONE && !is_mapped;
    hides_directory = has_seed && !debug_info_reveals && !reveals_directory(gcda_path);
    if (!hides_directory)
        return real;
    return is_mapped && *mapped ? xstrdup(mapped) : ".";
}

const char *recorded_source(const char *noted)
{
    const char *directory = get_src_pwd();
    const size_t length = strlen(directory);
    const bool is_below = strncmp(noted, directory, length) == 0 && noted[length] == '/';
    return hides_directory && is_below ? noted + length + 1 : noted;
}

const char *noted_source(const char *path)
{
    /* GCC's garbage collector would take a mapped name back. */
    static std::set<std::string> kept;
    const char *mapped = path ? map_profile_path(path) : nullptr;
    return mapped == path ? path : kept.insert(mapped).first->c_str();
}

} // namespace arctally
