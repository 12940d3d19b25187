/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/model/listing.h"

#include "cli/memory.h"
#include "store/file.h"

#include <stdlib.h>
#include <string.h>

static int line_order(const void *first, const void *second)
{
    const struct place *a = &((const struct line_count *)first)->place;
    const struct place *b = &((const struct line_count *)second)->place;
    return a->source != b->source ? ORDER(a->source, b->source) : ORDER(a->line, b->line);
}

/* Leaves one for each line, and returns how many that is. */
static size_t fold(struct line_count *lines, size_t count)
{
    if (!count)
        return 0;
    qsort(lines, count, sizeof *lines, line_order);
    struct line_count *last = lines;
    for (const struct line_count *line = lines + 1; line < lines + count; line++) {
        if (line_order(last, line) != 0) {
            *++last = *line;
            continue;
        }
        if (line->count > last->count)
            last->count = line->count;
        if (line->branch_count > last->branch_count) {
            last->branch_count = line->branch_count;
            last->likeliest_count = line->likeliest_count;
        }
    }
    return (size_t)(last - lines) + 1;
}

static struct line_count count_line(const struct block *block, struct place place)
{
    struct line_count line = {place, .count = block->count};
    if (block->way_count < 2 || place.line != block->last_line ||
        place.source != block->place.source)
        return line;
    for (const struct way *way = block->ways; way < block->ways + block->way_count; way++) {
        line.branch_count = count_add(line.branch_count, way->count);
        if (way->count > line.likeliest_count)
            line.likeliest_count = way->count;
    }
    return line;
}

struct line_count *listing_counts(const struct model *model, size_t *count)
{
    size_t most = 0, used = 0;
    for (size_t i = 0; i < model->function_count; i++)
        for (const struct body *body = model->functions[i].bodies; body; body = body->next)
            most += body->line_count;
    struct line_count *lines = xcalloc(most, sizeof *lines);

    for (size_t i = 0; i < model->function_count; i++) {
        for (const struct body *body = model->functions[i].bodies; body; body = body->next) {
            for (uint32_t n = 0; n < body->line_count; n++)
                lines[used + n] =
                    count_line(&body->blocks[body->lines[n].block], body->lines[n].place);
            used += fold(lines + used, body->line_count);
        }
    }
    *count = fold(lines, used);
    return lines;
}

struct listing listing_split(struct span file, struct scratch *scratch)
{
    struct listing listing = {LISTING_READ, .size = file.size};
    static const char mark[] = "\xef\xbb\xbf";
    char *text = SCRATCH_ARRAY(scratch, char, file.size + 1), *end = text + file.size;
    size_t most = 1;
    for (size_t i = 0; i < file.size; i++) {
        text[i] = (char)(file.bytes[i] ? file.bytes[i] : ' ');
        most += text[i] == '\n' || text[i] == '\r';
    }
    if (strncmp(text, mark, strlen(mark)) == 0)
        text += strlen(mark);

    listing.lines = SCRATCH_ARRAY(scratch, const char *, most);
    while (text < end) {
        listing.lines[listing.line_count++] = text;
        char *line_end = text + strcspn(text, "\r\n");
        text = line_end + 1 + (line_end[0] == '\r' && line_end[1] == '\n');
        *line_end = '\0';
    }
    return listing;
}

static struct listing refusal(enum listing_state state, char *note)
{
    return (struct listing){state, .note = note};
}

static bool is_newer(const struct stat *status, const struct source *source)
{
    return (int64_t)status->st_mtim.tv_sec * 1000 + status->st_mtim.tv_nsec / (1000 * 1000) >
           source->compiled;
}

struct listing listing_read(const struct listing_request *request, struct scratch *scratch)
{
    const char *path = request->source->path;
    struct stat status;
    if (stat(path, &status) != 0)
        return refusal(LISTING_MISSING,
                       xasprintf("Cannot read %s: %m. If the sources have moved, give "
                                 "--remap=OLD=NEW.",
                                 path));
    if (!S_ISREG(status.st_mode))
        return refusal(LISTING_MISSING, xasprintf("%s is not a regular file.", path));
    if ((uint64_t)status.st_size > request->most_bytes)
        return refusal(LISTING_TOO_LARGE, xasprintf(LISTING_TOO_LARGE_NOTE, path));
    struct span file;
    int error = file_load(path, scratch, &file);
    if (error)
        return refusal(LISTING_MISSING, xasprintf("Cannot read %s: %s.", path, strerror(error)));

    struct listing listing = listing_split(file, scratch);
    if (request->is_trusted ||
        (!is_newer(&status, request->source) && listing.line_count >= request->last_line))
        return listing;
    return refusal(LISTING_CHANGED,
                   xasprintf("%s has changed since it was compiled, so the counts may not fit its "
                             "lines. --sources=all shows it even so.",
                             path));
}
