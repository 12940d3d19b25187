/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/process/settings.h"

#include "runtime/count/module.h"
#include "runtime/process/log.h"
#include "runtime/process/machine.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT_S = 10, LONGEST_TIMEOUT_S = 1000000, LONGEST_LABEL = 1023 };

struct settings settings = {
    .label = "",
    .lock_timeout_ms = DEFAULT_TIMEOUT_S * 1000,
    .install_handlers = true,
};

static char **first_environment;
static bool privileged, distrusted;

/* `known_page` spares a system call for each byte. */
static bool is_readable(const void *address, uintptr_t *known_page)
{
    uintptr_t page = (uintptr_t)address & -(uintptr_t)SMALLEST_PAGE;
    if (!distrusted || page == *known_page)
        return true;
    if (!machine_can_read(page))
        return false;
    *known_page = page;
    return true;
}

static const char *value_in(const char *entry, const char *name, uintptr_t *known_page)
{
    for (; *name; entry++, name++)
        if (!is_readable(entry, known_page) || *entry != *name)
            return NULL;
    if (!is_readable(entry, known_page) || *entry != '=')
        return NULL;
    for (const char *end = entry; is_readable(end, known_page); end++)
        if (!*end)
            return entry + 1;
    return NULL;
}

const char *settings_variable(const char *name)
{
    char **entry = first_environment ? first_environment : environ;
    if (privileged || !entry || (uintptr_t)entry % sizeof *entry)
        return NULL;
    int saved_errno = errno;
    uintptr_t list_page = 1, text_page = 1;
    const char *value = NULL;
    for (; !value && is_readable(entry, &list_page) && *entry; entry++)
        value = value_in(*entry, name, &text_page);
    errno = saved_errno;
    return value;
}

void settings_distrust_memory(void)
{
    distrusted = true;
}

void settings_use_libc_environment(void)
{
    first_environment = NULL;
}

/* An empty variable counts as unset. */
static const char *setting(const char *name)
{
    const char *value = settings_variable(name);
    return value && *value ? value : NULL;
}

/* The text after `word`, which is in lower case, or null. No locale applies. */
static const char *after_word(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word)
            return NULL;
    return text;
}

static bool is_word(const char *text, const char *word)
{
    const char *rest = after_word(text, word);
    return rest && !*rest;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Stops at the first other character, or as soon as the number is above LONGEST_TIMEOUT_S. */
static unsigned read_number(const char **text)
{
    unsigned number = 0;
    for (; is_digit(**text) && number <= LONGEST_TIMEOUT_S; ++*text)
        number = number * 10 + (unsigned)(**text - '0');
    return number;
}

static void read_log_level(const char *text)
{
    if (is_word(text, "quiet"))
        settings.log_level = LOG_LEVEL_QUIET;
    else if (is_word(text, "verbose"))
        settings.log_level = LOG_LEVEL_VERBOSE;
    else if (!is_word(text, "errors"))
        log_warning(0, "ARCTALLY_LOG=%s is ignored; use quiet, errors or verbose", text);
}

static void read_signals(const char *text)
{
    if (is_word(text, "0"))
        settings.install_handlers = false;
    else if (!is_word(text, "1"))
        log_warning(0, "ARCTALLY_SIGNALS=%s is ignored; use 0 for no signal handlers, or 1", text);
}

static void read_timeout(const char *text)
{
    const char *rest = text;
    unsigned seconds = read_number(&rest), milliseconds = 0;
    if (*rest == '.' && is_digit(rest[1]))
        for (unsigned unit = 100; is_digit(*++rest); unit /= 10)
            milliseconds += unit * (unsigned)(*rest - '0');
    if (*rest || seconds > LONGEST_TIMEOUT_S)
        log_warning(0, "ARCTALLY_LOCK_TIMEOUT=%s is ignored; give up to %d seconds, like 30 or 0.5",
                    text, LONGEST_TIMEOUT_S);
    else
        settings.lock_timeout_ms = seconds * 1000 + milliseconds;
}

/* Those that a process can go on after, and that job control leaves alone. */
static const struct {
    char name[7];
    unsigned char number;
} dump_signals[] = {
    {"hup", SIGHUP},   {"int", SIGINT},   {"quit", SIGQUIT},     {"usr1", SIGUSR1},
    {"usr2", SIGUSR2}, {"alrm", SIGALRM}, {"term", SIGTERM},     {"urg", SIGURG},
    {"xcpu", SIGXCPU}, {"prof", SIGPROF}, {"vtalrm", SIGVTALRM}, {"winch", SIGWINCH},
    {"io", SIGIO},     {"pwr", SIGPWR},
};

static int real_time_signal(const char *name)
{
    const char *rest;
    int number = 0;
    if ((rest = after_word(name, "rtmin+")) || (rest = after_word(name, "rtmin")))
        number = SIGRTMIN + (rest[-1] == '+' ? (int)read_number(&rest) : 0);
    else if ((rest = after_word(name, "rtmax-")) || (rest = after_word(name, "rtmax")))
        number = SIGRTMAX - (rest[-1] == '-' ? (int)read_number(&rest) : 0);
    else
        rest = name, number = (int)read_number(&rest);
    bool is_whole = !*rest && rest > name && rest[-1] != '+' && rest[-1] != '-';
    return is_whole && number >= SIGRTMIN && number <= SIGRTMAX ? number : 0;
}

static void read_dump_signal(const char *text)
{
    const char *name = after_word(text, "sig") ? after_word(text, "sig") : text, *rest = text;
    unsigned number = read_number(&rest);
    settings.dump_signal = real_time_signal(name);
    for (size_t i = 0; i < sizeof dump_signals / sizeof *dump_signals; i++)
        if (is_word(name, dump_signals[i].name) || (!*rest && number == dump_signals[i].number))
            settings.dump_signal = dump_signals[i].number;
    if (!settings.dump_signal)
        log_warning(0,
                    "ARCTALLY_DUMP_SIGNAL=%s is ignored; name a signal that a program can go on "
                    "after, like USR1, HUP or RTMIN+3",
                    text);
}

static void read_directory(const char *text)
{
    static char copy[PATH_MAX];
    if (strlen(text) < sizeof copy)
        settings.directory = memcpy(copy, text, strlen(text) + 1);
    else
        log_error(ENAMETOOLONG, "the spool %s is ignored: %m; choose a shorter path", text);
}

static void read_label(const char *text)
{
    static char copy[LONGEST_LABEL + 1];
    if (strlen(text) < sizeof copy)
        settings.label = memcpy(copy, text, strlen(text) + 1);
    else
        log_warning(0, "ARCTALLY_LABEL is ignored; shorten it to %d bytes", LONGEST_LABEL);
}

static bool apply(const char *name, void (*reader)(const char *text))
{
    const char *text = setting(name);
    if (text)
        reader(text);
    return text != NULL;
}

void settings_read(char **environment)
{
    first_environment = environment;
    privileged = getauxval(AT_SECURE) != 0;
    settings.directory = module_directory();

    apply("ARCTALLY_LOG", read_log_level);
    if (!apply("ARCTALLY_DIR", read_directory))
        apply("PROF_DIR", read_directory);
    apply("ARCTALLY_LABEL", read_label);
    apply("ARCTALLY_SIGNALS", read_signals);
    apply("ARCTALLY_DUMP_SIGNAL", read_dump_signal);
    apply("ARCTALLY_LOCK_TIMEOUT", read_timeout);
}
