/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/operands.h"

#include "cli/input.h"
#include "cli/memory.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_LIMIT = 1 << 30, STREAM_PIECE = 1 << 16 };

static const char BLANKS[] = " \t", BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

void operands_add_path(struct operands *operands, const char *path, int64_t weight)
{
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    *APPEND(operands->items, operands->count) =
        (struct operand){.path = xstrdup(path), .weight = weight, .is_folder = is_folder};
}

/* Null if the line is blank or a comment. */
static const char *path_on(char *line)
{
    char *start = line + strspn(line, BLANKS);
    if (!*start || *start == '#')
        return NULL;
    if (access(line, F_OK) == 0)
        return line;

    char *end = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
    if (end) {
        *end = '\0';
        return start + 1;
    }
    for (end = start; *end && !(*end == '#' && strchr(BLANKS, end[-1]));)
        end++;
    while (strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return start;
}

bool operands_add_list(struct operands *operands, const char *list_name, char *text, size_t size,
                       int64_t weight)
{
    if (memchr(text, '\0', size)) {
        diag_error("%s: the list holds zero bytes, as UTF-16 does; save it as UTF-8, with one path "
                   "on each line",
                   list_name);
        return false;
    }
    for (char *line; (line = strsep(&text, "\r\n"));) {
        /* Lists that were joined with cat have a mark in the middle. */
        if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            line += strlen(BYTE_ORDER_MARK);
        if (strlen(line) >= PATH_MAX && line[strspn(line, BLANKS)] != '#') {
            diag_error("%s: a line is too long to be a path; put one path on each line", list_name);
            return false;
        }
        const char *path = path_on(line);
        if (path)
            operands_add_path(operands, path, weight);
    }
    return true;
}

static bool is_profile(const char *text, size_t size)
{
    return input_kind_of((struct span){(const uint8_t *)text, size}) != INPUT_FOREIGN;
}

/* Stops early at what is neither a profile nor text. Null, with errno set, on failure. */
static char *read_stream(FILE *stream, size_t *size)
{
    char *text = NULL;
    *size = 0;
    for (size_t room = STREAM_PIECE; room <= STREAM_LIMIT; room *= 2) {
        text = xreallocarray(text, room + 1, 1);
        *size += fread(text + *size, 1, room - *size, stream);
        text[*size] = '\0';
        if (ferror(stream))
            break;
        if (*size < room || (strlen(text) < *size && !is_profile(text, *size)))
            return text;
    }
    int error = ferror(stream) ? errno : EFBIG;
    free(text);
    errno = error;
    return NULL;
}

static bool add_stream(struct operands *operands, const char *name, FILE *stream, int64_t weight)
{
    size_t size;
    char *text = stream ? read_stream(stream, &size) : NULL;
    if (!text) {
        diag_error("%s: cannot read the list of inputs: %s", name, strerror(errno));
        return false;
    }
    bool done = false;
    if (!is_profile(text, size)) {
        done = operands_add_list(operands, name, text, size, weight);
    } else if (stream == stdin) {
        *APPEND(operands->items, operands->count) = (struct operand){
            .path = xstrdup("stdin"), .weight = weight, .contents = {(uint8_t *)text, size}};
        return true;
    } else {
        diag_error("%s: this is a profile, not a list; name it without the '@'", name);
    }
    free(text);
    return done;
}

bool operands_add(struct operands *operands, const char *argument, int64_t weight)
{
    if (strcmp(argument, "-") == 0 || strcmp(argument, "@-") == 0)
        return add_stream(operands, "standard input", stdin, weight);
    if (argument[0] != '@') {
        operands_add_path(operands, argument, weight);
        return true;
    }
    FILE *stream = fopen(argument + 1, "re");
    bool done = add_stream(operands, argument + 1, stream, weight);
    if (stream)
        fclose(stream);
    return done;
}

void operands_free(struct operands *operands)
{
    for (size_t i = 0; i < operands->count; i++) {
        free(operands->items[i].path);
        free((void *)operands->items[i].contents.bytes);
    }
    free(operands->items);
    *operands = (struct operands){0};
}
