/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/sources.h"

#include "plugin/source_text.h"

namespace arctally {
namespace {

std::set<std::string> system_headers;
std::map<std::string, uint32_t> old_checksums;

std::map<std::string, uint32_t> decode_sources(span entry)
{
    std::map<std::string, uint32_t> checksums;
    for (cursor next = cursor_over(entry); cursor_left(&next);) {
        const char *name = cursor_string(&next);
        checksums[name] = cursor_u32(&next);
    }
    return checksums;
}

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
            if (strcmp(line.file, last) != 0)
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

void remember_old_sources()
{
    if (!builds_for_coverage() || !aux_base_name)
        return;
    const std::string bytes = contents_of(notes_file_path());
    gcno notes;
    gcno_open(&notes, span_of(bytes));
    for (gcno_record record; gcno_next(&notes, &record);)
        continue;
    cursor appendix = cursor_over(notes.appendix);
    old_checksums = decode_sources(cursor_blob(&appendix));
}

void remove_outdated_counts(const table &head, const std::string &sources)
{
    struct stat counted, edited;
    if (!builds_for_coverage() || stat(head.gcda_path, &counted) != 0)
        return;
    const std::string bytes = contents_of(head.gcda_path);
    cursor start = cursor_over(span_of(bytes));
    gcov_header header;
    /* With another checksum, the next run starts the file afresh anyway. */
    if (!gcov_read_header(&start, GCDA_MAGIC, &header) || header.checksum != head.checksum)
        return;
    for (const auto &source : decode_sources(span_of(sources))) {
        /* A compilation that failed has left no .gcno to compare with. */
        const auto old = old_checksums.find(source.first);
        if (old != old_checksums.end()
                ? old->second != source.second
                : stat(source.first.c_str(), &edited) == 0 && edited.st_mtime > counted.st_mtime)
            unlink(head.gcda_path);
    }
}

} // namespace arctally
