/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/diag.h"

#include "cli/escape.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *kind, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void say(const char *kind, const char *format, va_list arguments)
{
    char *text = NULL, *line = NULL;
    size_t size;
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;

    /* Gathered first, so that the lines of a parallel build do not mingle. */
    FILE *buffer = open_memstream(&line, &size);
    FILE *out = buffer ? buffer : stderr;
    fprintf(out, "%s: %s", program_invocation_short_name, kind);
    escape_text(out, text ? text : format);
    fputc('\n', out);
    if (buffer && fclose(buffer) == 0)
        fputs(line, stderr);
    free(line);
    free(text);
}

#define SAY(kind, format)             \
    do {                              \
        va_list arguments;            \
        va_start(arguments, format);  \
        say(kind, format, arguments); \
        va_end(arguments);            \
    } while (0)

void diag_error(const char *format, ...)
{
    SAY("error: ", format);
}

void diag_warning(const char *format, ...)
{
    SAY("warning: ", format);
}

void diag_note(const char *format, ...)
{
    SAY("", format);
}

int diag_usage(const char *format, ...)
{
    SAY("error: ", format);
    fprintf(stderr, "Try '%s --help'.\n", program_invocation_short_name);
    return STATUS_USAGE;
}

int diag_bad_option(int result, char *const *argv)
{
    if (result == ':')
        return diag_usage("option '%s' needs a value", argv[optind - 1]);
    if (optopt > ' ' && optopt <= '~' && strncmp(argv[optind - 1], "--", 2) != 0)
        return diag_usage("unknown option '-%c'", optopt);
    return diag_usage("unknown or misused option '%s'", argv[optind - 1]);
}

void diag_version(const char *command)
{
    printf("%s %s\n", command, ARCTALLY_VERSION);
}

int diag_finish(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    diag_error("cannot write to standard output: %s", strerror(errno));
    return STATUS_FAILED;
}
