/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/source_text.h"

namespace arctally {
namespace {

std::map<std::string, std::vector<std::string>> lines_by_file;

std::vector<std::string> split_lines(const std::string &text)
{
    std::vector<std::string> lines;
    for (size_t start = 0, end; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        lines.push_back(text.substr(start, end - start));
    }
    return lines;
}

const std::vector<std::string> &lines_of(const char *file)
{
    const auto found = lines_by_file.insert({file, {}});
    if (found.second)
        found.first->second = split_lines(contents_of(file));
    return found.first->second;
}

/* The line with blanks for its literals, and without a `//` comment. */
std::string code_in(std::string line)
{
    char quote = 0;
    for (size_t i = 0; i < line.size(); i++) {
        if (!quote && line.compare(i, 2, "//") == 0)
            return line.substr(0, i);
        const char letter = line[i];
        if (quote)
            line[i] = ' ';
        if (quote && letter == '\\' && i + 1 < line.size())
            line[++i] = ' ';
        else if (quote ? letter == quote : letter == '"' || letter == '\'')
            quote = quote ? '\0' : letter;
    }
    return line;
}

bool ends_statement(const std::string &line)
{
    const std::string code = code_in(line);
    const size_t last = code.find_last_not_of(" \t\r");
    return last == std::string::npos || strchr(";{}", code[last]);
}

} // namespace

std::string contents_of(const std::string &path)
{
    struct stat status;
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return "";
    std::string bytes(status.st_size, '\0');
    std::ifstream in(path);
    return in.read(&bytes[0], status.st_size) ? bytes : "";
}

const char *source_text_at(location_t location)
{
    const expanded_location place = expand_location(
        linemap_resolve_location(line_table, location, LRK_SPELLING_LOCATION, nullptr));
    if (!place.file)
        return "";
    const std::vector<std::string> &lines = lines_of(place.file);
    const size_t line = place.line - 1, column = place.column - 1;
    return line < lines.size() && column < lines[line].size() ? &lines[line][column] : "";
}

std::vector<question_mark> question_marks_around(location_t location)
{
    enum { most_lines = 20 }; /* Each way, so that a long table costs no quadratic time. */
    const expanded_location place = expand_location(location);
    if (!place.file || from_macro_expansion_at(location))
        return {};
    const std::vector<std::string> &lines = lines_of(place.file);
    const size_t own = place.line - 1;
    if (own >= lines.size())
        return {};
    size_t first = own, last = own;
    while (first > 0 && own - first < most_lines && !ends_statement(lines[first - 1]))
        first--;
    while (last + 1 < lines.size() && last - own < most_lines && !ends_statement(lines[last]))
        last++;

    std::vector<question_mark> marks;
    for (size_t i = first; i <= last; i++) {
        const std::string code = code_in(lines[i]);
        const size_t indent = code.find_first_not_of(" \t");
        for (size_t at = code.find('?'); at != std::string::npos; at = code.find('?', at + 1))
            marks.push_back({uint32_t(i + (at != indent)), uint32_t(at + 1)});
    }
    return marks;
}

} // namespace arctally
