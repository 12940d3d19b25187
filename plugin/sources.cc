/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/sources.h"

#include "plugin/source_text.h"

namespace arctally {
namespace {

std::set<std::string> system_headers;

} // namespace

bool builds_for_coverage()
{
    return flag_test_coverage && !flag_profile_values && !flag_branch_probabilities;
}

void note_system_header(function *fun)
{
    const expanded_location place = expand_location(DECL_SOURCE_LOCATION(fun->decl));
    if (place.sysp && place.file)
        system_headers.insert(place.file);
}

std::string encode_sources(const std::multimap<uint32_t, noted_function> &functions)
{
    std::set<std::string> names;
    for (const auto &entry : functions) {
        const char *last = entry.second.head.file;
        names.insert(last);
        for (const source_line &line : entry.second.lines)
            if (line.line && strcmp(line.file, last) != 0)
                names.insert(last = line.file);
    }
    encoder out;
    for (const std::string &name : names) {
        const std::string text = system_headers.count(name) ? "" : contents_of(name);
        if (text.empty())
            continue;
        writer_string(out.get(), name.c_str());
        writer_u32(out.get(), code_checksum(span_of(text)));
    }
    return out.take();
}

void append_to_notes_file(const std::string &sources, const std::vector<std::string> &decisions)
{
    if (!flag_test_coverage || decisions.empty())
        return;
    encoder out;
    writer_blob(out.get(), span_of(sources));
    for (const std::string &entry : decisions)
        writer_blob(out.get(), span_of(entry));
    const std::string appendix = out.take();
    writer_u32(out.get(), 0);
    writer_u32(out.get(), GCNO_APPENDIX_MAGIC);
    writer_bytes(out.get(), appendix.data(), appendix.size());
    writer_u64(out.get(), checksum(span_of(appendix)));

    std::ofstream notes(notes_file_path(), std::ios::app);
    if (!(notes << out.take() << std::flush))
        error_at(UNKNOWN_LOCATION, "arctally: cannot write %qs: %m", notes_file_path().c_str());
}

} // namespace arctally
