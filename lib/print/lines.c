/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "print/lines.h"

#include "cli/escape.h"
#include "cli/memory.h"

#include <inttypes.h>
#include <stdlib.h>

void lines_name(const struct lines *lines, const char *name)
{
    if (lines->style->escape)
        escape_text(stdout, name);
    else
        fputs(name, stdout);
}

struct lines lines_begin(const char *path, const struct gcov_header *header, uint32_t magic,
                         const struct text_style *style)
{
    struct lines lines = {style, *header, style->escape ? escape_copy(path) : xstrdup(path)};
    char version[VERSION_TEXT_SIZE];
    bool swapped = header->big_endian != GCDA_NATIVE_BIG_ENDIAN;
    printf("%s:%s:magic `%s':version `", lines.path, magic == GCDA_MAGIC ? "data" : "note",
           gcov_version_text(swapped ? __builtin_bswap32(magic) : magic, version));
    lines_name(&lines, gcov_version_text(header->version, version));
    printf("'%s\n", swapped ? " (swapped endianness)" : "");
    printf("%s:stamp %" PRIu32 "\n", lines.path, header->stamp);
    if (header->dialect.has_checksum)
        printf("%s:checksum %" PRIu32 "\n", lines.path, header->checksum);
    return lines;
}

void lines_end(struct lines *lines)
{
    free(lines->path);
}

static void start_line(const struct lines *lines, size_t offset, bool nested)
{
    fputs_unlocked(lines->path, stdout);
    if (lines->style->positions)
        printf(":%5zu", offset / lines->header.dialect.length_unit);
    fputs_unlocked(nested ? ":    " : ":  ", stdout);
}

void lines_record(const struct lines *lines, uint32_t tag, size_t offset, size_t size,
                  const char *title)
{
    start_line(lines, offset, tag != TAG_FUNCTION && tag != TAG_SUMMARY);
    printf("%08" PRIx32 ":%4zu:%s", tag, size / lines->header.dialect.length_unit, title);
}

void lines_continue(const struct lines *lines, size_t offset)
{
    putchar_unlocked('\n');
    start_line(lines, offset, true);
    fputs_unlocked("              ", stdout);
}

void lines_identity(uint32_t ident, uint32_t lineno_checksum, uint32_t cfg_checksum)
{
    printf(" ident=%" PRIu32 ", lineno_checksum=0x%08" PRIx32 ", cfg_checksum=0x%08" PRIx32, ident,
           lineno_checksum, cfg_checksum);
}
