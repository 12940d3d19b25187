/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/notes_file.h"

#include "plugin/paths.h"

namespace arctally {
namespace {

std::string temporary;
std::ifstream file;
std::string contents; /* What is read points into this. */

void read_record(const gcno &notes, gcno_record &record, noted_function &function)
{
    if (record.raw.tag == TAG_BLOCKS) {
        function.block_count = record.count;
    } else if (record.raw.tag == TAG_ARCS) {
        for (gcno_arc arc; gcno_next_arc(&record, &arc);)
            function.arcs.push_back(
                {record.block, arc.to, !(arc.flags & GCNO_ON_TREE), (arc.flags & GCNO_FAKE) != 0});
    } else if (record.raw.tag == TAG_LINES) {
        for (gcno_line line = {}; gcno_next_place(&notes, &record, &line);)
            if (line.file)
                function.lines.push_back({record.block, recorded_source(line.file), line.line});
    } else if (record.raw.tag == TAG_CONDITIONS) {
        for (gcno_condition condition; gcno_next_condition(&record, &condition);)
            function.conditions.push_back(condition);
    }
}

} // namespace

std::string notes_file_path()
{
    return profile_note_location ? profile_note_location : std::string(aux_base_name) + ".gcno";
}

void request_notes_file()
{
    if (flag_test_coverage)
        return;
    const int descriptor = memfd_create("arctally.gcno", MFD_CLOEXEC);
    if (descriptor < 0) {
        fprintf(stderr, "arctally: cannot make a file in memory: %s\n", xstrerror(errno));
        exit(FATAL_EXIT_CODE);
    }
    temporary = "/proc/self/fd/" + std::to_string(descriptor);
    profile_note_location = temporary.c_str();
    flag_test_coverage = 1;
}

void open_notes_file()
{
    if (!temporary.empty()) {
        have_gcc_open_notes();
        file = std::ifstream(temporary);
        /* GCC writes on to a file that is open, and the flag would change what it instruments. */
        flag_test_coverage = 0;
        profile_note_location = nullptr;
        silence_notes_warning();
    }
}

std::multimap<uint32_t, noted_function> read_notes_file()
{
    if (flag_test_coverage && !flag_compare_debug)
        file.open(notes_file_path());
    contents.assign(std::istreambuf_iterator<char>(file), {});
    return parse_notes(contents);
}

std::multimap<uint32_t, noted_function> parse_notes(const std::string &bytes)
{
    std::multimap<uint32_t, noted_function> functions;
    gcno notes;
    if (!gcno_open(&notes, span_of(bytes)))
        return functions;
    noted_function *function = nullptr;
    for (gcno_record record; gcno_next(&notes, &record);) {
        if (record.raw.tag == TAG_FUNCTION) {
            record.function.file = recorded_source(record.function.file);
            function = &functions
                            .insert({record.function.ident,
                                     {record.function, 0, {}, {}, {}, functions.size()}})
                            ->second;
        } else if (function) {
            read_record(notes, record, *function);
        }
    }
    if (notes.cursor.error)
        functions.clear();
    return functions;
}

} // namespace arctally
