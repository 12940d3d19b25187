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
    const auto found = lines_by_file.insert({place.file, {}});
    std::vector<std::string> &lines = found.first->second;
    if (found.second)
        lines = split_lines(contents_of(place.file));
    const size_t line = place.line - 1, column = place.column - 1;
    return line < lines.size() && column < lines[line].size() ? &lines[line][column] : "";
}

} // namespace arctally
