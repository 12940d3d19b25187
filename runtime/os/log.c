/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/os/log.h"

#include "base/checksum.h"
#include "base/system.h"
#include "runtime/os/machine.h"
#include "runtime/os/variables.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Since glibc 2.32. Before that strerror may load translations, which a handler should not. */
#if !defined(__GLIBC__) || __GLIBC_MINOR__ < 32
const char *strerrordesc_np(int error) __attribute__((weak));
#endif

static const char *(*const describe_error)(int) = strerrordesc_np;

/* A longer argument loses its middle, so that the remedy at the line's end survives. */
enum { LINE_SIZE = 3072, LONGEST_ARGUMENT = 900 };

struct line {
    size_t size;
    char text[LINE_SIZE];
};

static void add_byte(struct line *line, char byte)
{
    if (line->size < sizeof line->text - 1)
        line->text[line->size++] = byte;
}

static void add_number(struct line *line, unsigned long long number, unsigned base)
{
    unsigned long long unit = 1;
    while (number / unit >= base)
        unit *= base;
    for (; unit; unit /= base)
        add_byte(line, "0123456789abcdef"[number / unit % base]);
}

/* A control character in a path must not end the line, or reach a terminal. */
static void add_escaped(struct line *line, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte >= ' ' && byte != 0x7f) {
            add_byte(line, text[i]);
            continue;
        }
        add_byte(line, '\\');
        add_byte(line, 'x');
        add_number(line, byte / 16, 16);
        add_number(line, byte % 16, 16);
    }
}

static void add_text(struct line *line, const char *text)
{
    size_t size = strlen(text), half = LONGEST_ARGUMENT / 2;
    if (size <= LONGEST_ARGUMENT) {
        add_escaped(line, text, size);
    } else {
        add_escaped(line, text, half);
        add_escaped(line, "...", 3);
        add_escaped(line, text + size - half, half);
    }
}

static void add_signed(struct line *line, long long number)
{
    if (number < 0)
        add_byte(line, '-');
    add_number(line, number < 0 ? -(unsigned long long)number : (unsigned long long)number, 10);
}

static void add_error(struct line *line, int error)
{
    const char *text = describe_error ? describe_error(error) : strerror(error);
    add_text(line, text ? text : "Unknown error");
}

static void add_formatted(struct line *line, int error, const char *format, va_list arguments)
{
    for (; *format; format++) {
        if (*format != '%') {
            add_byte(line, *format);
            continue;
        }
        bool wide = false; /* size_t, long and long long are all of 64 bits. */
        while (*++format == 'l' || *format == 'z')
            wide = true;
        if (*format == 's')
            add_text(line, va_arg(arguments, const char *));
        else if (*format == 'm')
            add_error(line, error);
        else if (*format == 'd')
            add_signed(line, wide ? va_arg(arguments, long long) : va_arg(arguments, int));
        else if (*format == 'u' || *format == 'x')
            add_number(line,
                       wide ? va_arg(arguments, unsigned long long) : va_arg(arguments, unsigned),
                       *format == 'x' ? 16 : 10);
        else
            add_byte(line, *format);
    }
}

/* A closed pipe, a size limit or a terminal must not raise a signal on our account. */
static void write_quietly(long descriptor, const struct line *line)
{
    uint64_t pending = 0;
    uint64_t mask = machine_mask_signals(SIG_SETMASK, UINT64_MAX);
    SYSTEM(rt_sigpending, &pending, sizeof pending);
    int error = system_error(SYSTEM(write, descriptor, line->text, line->size));
    uint64_t raised = error == EPIPE   ? signal_bit(SIGPIPE)
                      : error == EFBIG ? signal_bit(SIGXFSZ)
                                       : 0;
    if (raised & ~pending)
        SYSTEM(rt_sigtimedwait, &raised, NULL, &(struct timespec){0}, sizeof raised);
    machine_mask_signals(SIG_SETMASK, mask);
}

static void print(int error, const char *format, va_list arguments)
{
    struct line line;
    line.size = 0;
    add_text(&line, "arctally: ");
    add_formatted(&line, error, format, arguments);
    line.text[line.size++] = '\n';

    const char *path = variable_value("GCOV_ERROR_FILE");
    int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
    long file = path ? SYSTEM(openat, AT_FDCWD, path, flags, 0666) : -1;
    write_quietly(file < 0 ? STDERR_FILENO : file, &line);
    if (file >= 0)
        SYSTEM(close, file);
}

/* Causes are compared by their text, since each module has its own copy of it. */
static bool is_new_cause(int error, const char *format)
{
    struct log_history *history = own_log->history;
    struct span text = {(const uint8_t *)format, strlen(format)};
    uint64_t cause = checksum_after((uint64_t)error, text) | 1;
    for (unsigned i = 0; history && i < LOG_CAUSES; i++) {
        uint64_t known = 0;
        if (__atomic_compare_exchange_n(&history->causes[i], &known, cause, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            return true;
        if (known == cause)
            return false;
    }
    return true;
}

static void report(int error, const char *format, va_list arguments)
{
    if (own_log->settings->log_level == LOG_LEVEL_VERBOSE ||
        (own_log->settings->log_level == LOG_LEVEL_ERRORS && is_new_cause(error, format)))
        print(error, format, arguments);
}

void log_error(int error, const char *format, ...)
{
    if (own_log->history)
        own_log->history->has_error = true;
    va_list arguments;
    va_start(arguments, format);
    report(error, format, arguments);
    va_end(arguments);
}

void log_warning(int error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(error, format, arguments);
    va_end(arguments);
}

void log_verbose(const char *format, ...)
{
    if (own_log->settings->log_level != LOG_LEVEL_VERBOSE)
        return;
    va_list arguments;
    va_start(arguments, format);
    print(0, format, arguments);
    va_end(arguments);
}

bool log_demands_failure(void)
{
    return own_log->history && own_log->history->has_error && variable_value("GCOV_EXIT_AT_ERROR");
}
