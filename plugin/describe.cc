/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/describe.h"

#include "plugin/function_facts.h"
#include "plugin/notes_file.h"
#include "plugin/paths.h"
#include "plugin/sources.h"
#include "plugin/trees.h"
#include "plugin/use/training.h"

namespace arctally {
namespace {

/* All that is known of a function. With either part missing, the table has just its counters. */
struct description {
    noted_function *noted;
    const function_facts *facts;
    std::string decisions, sources; /* Its encoded entries. One function has the sources. */
};

/* Numbers strings in sorted order, which compresses best. All are added before any is asked for. */
class string_table {
public:
    void add(const char *text) { numbers[plain(text)]; }

    notes_strings finish()
    {
        for (auto &entry : numbers) {
            entry.second = static_cast<uint32_t>(texts.size());
            texts.push_back(entry.first);
        }
        return {static_cast<uint32_t>(texts.size()), texts.data()};
    }

    uint32_t operator[](const char *text) const { return numbers.find(plain(text))->second; }

private:
    /* A star tells GCC to take an assembler name as it is. */
    static const char *plain(const char *text) { return text + (text[0] == '*'); }

    struct in_order {
        bool operator()(const char *a, const char *b) const { return a != b && strcmp(a, b) < 0; }
    };
    std::map<const char *, uint32_t, in_order> numbers;
    std::vector<const char *> texts;
};

description find_description(const covered_function &function,
                             std::multimap<uint32_t, noted_function> &notes)
{
    const auto range = notes.equal_range(function.head.ident);
    const function_facts *facts = find_facts(function.counters[COUNTER_ARCS]);
    for (auto entry = range.first; facts && entry != range.second; ++entry) {
        const gcno_function &head = entry->second.head;
        if (head.lineno_checksum == function.head.lineno_checksum &&
            head.cfg_checksum == function.head.cfg_checksum)
            return {&entry->second, facts, encode_decisions(facts->decisions, entry->second), ""};
    }
    return {};
}

const char *file_of(const call_site &call, const noted_function &function)
{
    return call.file ? recorded_source(noted_source(call.file)) : function.head.file;
}

const char *main_source()
{
    return recorded_source(noted_source(main_input_filename));
}

void add_strings(string_table &strings, const description &function)
{
    strings.add(main_source());
    strings.add(function.noted->head.name);
    strings.add(function.noted->head.file);
    for (const source_line &line : function.noted->lines)
        strings.add(line.file);
    for (const call_site &call : function.facts->calls) {
        strings.add(file_of(call, *function.noted));
        if (call.kind == CALL_DIRECT)
            strings.add(call.callee.c_str());
    }
}

template <typename item> void sort_by_block(std::vector<item> &items)
{
    std::stable_sort(items.begin(), items.end(),
                     [](const item &a, const item &b) { return a.block < b.block; });
}

std::string encode_conditions(encoder &out, const noted_function &function)
{
    for (const gcno_condition &condition : function.conditions) {
        writer_varint(out.get(), condition.block);
        writer_varint(out.get(), condition.terms);
    }
    return out.take();
}

std::string encode_notes(encoder &out, const description &function, const string_table &strings)
{
    const noted_function &noted = *function.noted;
    std::vector<notes_line> lines;
    lines.reserve(noted.lines.size());
    for (const source_line &line : noted.lines)
        lines.push_back({line.block, strings[line.file], line.line});
    std::vector<notes_call> calls;
    for (const call_site &call : function.facts->calls)
        if (call.block < noted.block_count)
            calls.push_back({call.block, strings[file_of(call, noted)], call.line, call.kind,
                             call.kind == CALL_DIRECT ? strings[call.callee.c_str()] : call.site});
    sort_by_block(lines);
    sort_by_block(calls);

    const uint32_t id = function.facts->profile_id;
    notes encoded = {};
    encoded.name = strings[noted.head.name];
    encoded.file = strings[noted.head.file];
    encoded.line = noted.head.line;
    encoded.end_line = noted.head.end_line;
    encoded.profile_id = id == noted.head.ident ? 0 : id;
    encoded.artificial = noted.head.artificial;
    encoded.is_public = function.facts->is_public;
    encoded.is_for_coverage = builds_for_coverage();
    encoded.is_unoptimised = !optimize;
    encoded.line_count = static_cast<uint32_t>(lines.size());
    encoded.lines = lines.data();
    encoded.call_count = static_cast<uint32_t>(calls.size());
    encoded.calls = calls.data();
    const std::string conditions = encode_conditions(out, noted);
    encoded.extras[NOTES_CONDITIONS] = span_of(conditions);
    encoded.extras[NOTES_DECISIONS] = span_of(function.decisions);
    encoded.extras[NOTES_SOURCES] = span_of(function.sources);
    const std::string hashes =
        encode_block_hashes(noted.head.ident, noted.block_count, strings[main_source()]);
    encoded.extras[NOTES_BLOCK_HASHES] = span_of(hashes);
    notes_write(out.get(), &encoded);
    return out.take();
}

/* Empty for a thunk, of which GCC notes the first arc alone. */
std::string encode_graph(encoder &out, const description &function, const table_function &head)
{
    std::vector<graph_arc> &arcs = function.noted->arcs;
    const uint32_t block_count = function.noted->block_count;
    const auto counted =
        std::count_if(arcs.begin(), arcs.end(), [](const graph_arc &arc) { return arc.counted; });
    const bool is_sorted =
        std::is_sorted(arcs.begin(), arcs.end(),
                       [](const graph_arc &a, const graph_arc &b) { return a.from < b.from; });
    if (arcs.size() < 2 || counted != head.words[COUNTER_ARCS] || !is_sorted)
        return "";

    const std::unique_ptr<bool[]> ends_with_call(new bool[block_count]());
    for (const uint32_t block : function.facts->blocks_ending_with_call)
        if (block < block_count)
            ends_with_call[block] = true;
    graph encoded = {
        block_count, static_cast<uint32_t>(arcs.size()), arcs.data(), ends_with_call.get(), {}};
    std::vector<uint32_t> site_blocks[COUNTER_KINDS];
    for (unsigned kind = 0; kind < COUNTER_KINDS; kind++) {
        site_blocks[kind].assign(graph_site_count(&head, kind), GRAPH_ENTRY);
        const std::vector<uint32_t> &found = function.facts->site_blocks[kind];
        for (size_t site = 0; site < found.size() && site < site_blocks[kind].size(); site++)
            if (found[site] < block_count)
                site_blocks[kind][site] = found[site];
        encoded.site_blocks[kind] = site_blocks[kind].data();
    }
    graph_write(out.get(), &head, &encoded);
    return out.take();
}

std::string encode_notebook(encoder &out, const std::vector<description> &functions)
{
    string_table strings;
    for (const description &function : functions)
        if (function.noted)
            add_strings(strings, function);
    notebook encoded = {strings.finish(), static_cast<uint32_t>(functions.size()), nullptr};

    std::vector<std::string> texts(functions.size());
    std::vector<span> pages(functions.size());
    for (size_t i = 0; i < functions.size(); i++)
        if (functions[i].noted)
            pages[i] = span_of(texts[i] = encode_notes(out, functions[i], strings));
    encoded.pages = pages.data();
    notebook_write(out.get(), &encoded);
    return out.take();
}

/* A report on a build folder has no table to read, so the .gcno gets the same facts. */
void describe_sources(const std::string &sources,
                      const std::multimap<uint32_t, noted_function> &notes,
                      std::vector<description> &functions)
{
    std::vector<std::string> decisions(notes.size());
    description *first = nullptr;
    for (description &function : functions) {
        if (function.noted) {
            decisions[function.noted->position] = function.decisions;
            first = first ? first : &function;
        }
    }
    if (first)
        first->sources = sources;
    append_to_notes_file(sources, decisions);
}

std::string encode_table(const coverage_info &info)
{
    std::multimap<uint32_t, noted_function> notes = read_notes_file();
    std::vector<description> descriptions;
    for (const covered_function &function : info.functions)
        descriptions.push_back(find_description(function, notes));
    const std::string sources = encode_sources(notes);
    describe_sources(sources, notes, descriptions);

    encoder out;
    std::vector<table_function> functions;
    std::vector<std::string> graphs(info.functions.size());
    for (size_t i = 0; i < info.functions.size(); i++) {
        table_function function = info.functions[i].head;
        if (descriptions[i].noted)
            function.graph = span_of(graphs[i] = encode_graph(out, descriptions[i], function));
        functions.push_back(function);
    }
    const std::string notebook_bytes = encode_notebook(out, descriptions);
    table head = info.head;
    head.notebook = span_of(notebook_bytes);
    head.source_checksum = builds_for_coverage() ? checksum(span_of(sources)) : 0;
    table_write(out.get(), &head, functions.data());
    if (out.failed())
        fatal_error(UNKNOWN_LOCATION, "arctally: out of memory");
    return out.take();
}

/* Many objects may define it, and with -flto in one assembly file. The linker keeps the first. */
std::string define_directory(const char *directory)
{
    return ".ifndef " ABI_DIRECTORY_SYMBOL "\n"
           "\t.pushsection " ABI_DIRECTORY_SECTION ",\"aG\",%progbits," ABI_DIRECTORY_SYMBOL
           ",comdat\n"
           "\t.globl " ABI_DIRECTORY_SYMBOL "\n"
           "\t.hidden " ABI_DIRECTORY_SYMBOL "\n" ABI_DIRECTORY_SYMBOL ":\n" +
           data_directives(directory) + "\t.byte 0\n\t.popsection\n.endif\n";
}

} // namespace

uint64_t describe_object(const coverage_info &info, const char *directory)
{
    const std::string bytes = encode_table(info);
    const uint64_t id = checksum(span_of(bytes));

    /* As a top-level asm it passes through link-time optimisation untouched. */
    std::string text = ".pushsection " ABI_OBJECTS_SECTION ",\"";
    text += retained_section_flags();
    text += "\"\n\t.balign 8\n\t.8byte " + std::to_string(id) + "\n\t.4byte 1f - ., " +
            std::to_string(bytes.size()) + "\n\t.popsection\n";
    text += "\t.pushsection " ABI_TABLES_SECTION ",\"a\"\n"
            "\t.hidden " ABI_VERSION_SYMBOL "\n"
            "\t.4byte " ABI_VERSION_SYMBOL " - .\n1:\n";
    text +=
        data_directives(bytes) + (directory ? define_directory(directory) : "") + "\t.popsection";
    symtab->finalize_toplevel_asm(build_string(text.size() + 1, text.c_str()));
    if (flag_generate_lto) /* The section's name tells our collect2 that the object is ours. */
        fputs("\t.pushsection " ABI_TABLES_SECTION ",\"a\"\n\t.popsection\n", asm_out_file);
    return id;
}

} // namespace arctally
