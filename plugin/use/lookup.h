/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds functions in a portable profile, and reads no more of the file than that takes. */
#ifndef ARCTALLY_PLUGIN_USE_LOOKUP_H
#define ARCTALLY_PLUGIN_USE_LOOKUP_H

#include "plugin/format.h"

#include <map>
#include <vector>

namespace arctally {

/* A function of the profile, and its place in the file. One name may have several forms: from
 * several releases, or from one source under other macros. */
struct profiled_form {
    const portable_function *function;
    uint32_t part, number;
};

using form_list = std::vector<profiled_form>;

/* What the profile has for one source. */
struct profiled_unit {
    std::map<std::string, form_list> functions; /* By name. */
    gcda_summary summary = {};                  /* Zeros if it has nothing. */
};

/* After damage, nothing more is found, and the file's cursor has the cause. */
class profile_lookup {
public:
    profile_lookup(portable_file &opened, scratch &store) : file(opened), memory(store) {}

    /* `path` is absolute. Of several units with its base name, this takes the one whose path has
     * the most in common with it. If they are all in other folders, it takes none. */
    profiled_unit unit_of(const std::string &path);

    form_list by_name(const std::string &name);
    form_list by_digest(uint32_t digest);

    gcda_summary summary_of(uint32_t part_number) { return part(part_number).summary; }
    gcda_summary largest_summary() const { return file.summary; }

private:
    std::vector<uint32_t> parts_for(uint64_t key);
    const portable_part &part(uint32_t number);

    portable_file &file;
    scratch &memory;
    std::map<uint32_t, portable_page> pages;
    std::map<uint32_t, portable_part> parts;
};

} // namespace arctally

#endif
