/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/lookup.h"

#include <algorithm>
#include <cstring>

namespace arctally {

std::vector<uint32_t> profile_lookup::parts_for(uint64_t key)
{
    const uint32_t number = portable_page_of(key, file.page_count), slot = portable_slot_of(key);
    if (!pages.count(number))
        portable_read_page(&file, number, &pages[number], &memory);
    const portable_page &page = pages[number];
    const auto *end = page.entries + page.count;
    std::vector<uint32_t> found;
    for (const auto *entry = std::partition_point<const portable_entry *>(
             page.entries, end, [&](const portable_entry &other) { return other.slot < slot; });
         entry < end && entry->slot == slot; entry++)
        if (found.empty() || found.back() != entry->part)
            found.push_back(entry->part);
    return found;
}

const portable_part &profile_lookup::part(uint32_t number)
{
    if (!parts.count(number))
        portable_read_part(&file, number, &parts[number], &memory);
    return parts[number];
}

profiled_unit profile_lookup::unit_of(const std::string &path)
{
    profiled_unit unit;
    for (size_t slash = path.find('/'); slash != std::string::npos;
         slash = path.find('/', slash + 1)) {
        const char *tail = path.c_str() + slash + 1;
        bool found = false;
        for (const uint32_t number : parts_for(portable_key_of_source(tail))) {
            const portable_part &own = part(number);
            if (own.is_shared || strcmp(own.source, tail) != 0)
                continue;
            found = true;
            unit.summary = own.summary;
            for (uint32_t i = 0; i < own.function_count; i++)
                unit.functions[own.functions[i].name].push_back({&own.functions[i], number, i});
        }
        if (found)
            break;
    }
    return unit;
}

form_list profile_lookup::by_name(const std::string &name)
{
    form_list found;
    for (const uint32_t number : parts_for(portable_key_of_name(name.c_str()))) {
        const portable_function *first = part(number).functions;
        const portable_function *end = first + part(number).function_count;
        const auto precedes = [&](const portable_function &other) {
            return strcmp(other.name, name.c_str()) < 0;
        };
        for (const auto *form = std::partition_point(first, end, precedes);
             form < end && name == form->name; form++)
            found.push_back({form, number, uint32_t(form - first)});
    }
    return found;
}

form_list profile_lookup::by_digest(uint32_t digest)
{
    form_list found;
    for (const uint32_t number : parts_for(portable_key_of_digest(digest))) {
        const portable_part &other = part(number);
        for (uint32_t i = 0; i < other.function_count; i++)
            if (other.functions[i].digest == digest && other.functions[i].flags & PORTABLE_RAN)
                found.push_back({&other.functions[i], number, i});
    }
    return found;
}

} // namespace arctally
