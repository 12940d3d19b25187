/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "env/settings.h"

#include "base/number.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

enum { LONGEST_TIMEOUT_S = 1000000, HIGHEST_SIGNAL = 64 };

/* One variable's text, and where its meaning goes. */
struct reading {
    const char *text;
    struct settings *settings;
    const struct environment *environment;
};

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

static void read_log_level(const struct reading *reading)
{
    if (is_word(reading->text, "quiet"))
        reading->settings->log_level = LOG_LEVEL_QUIET;
    else if (is_word(reading->text, "verbose"))
        reading->settings->log_level = LOG_LEVEL_VERBOSE;
    else if (!is_word(reading->text, "errors"))
        reading->environment->warn(0, "ARCTALLY_LOG=%s is ignored; use quiet, errors or verbose",
                                   reading->text);
}

static void read_signals(const struct reading *reading)
{
    if (is_word(reading->text, "0"))
        reading->settings->install_handlers = false;
    else if (!is_word(reading->text, "1"))
        reading->environment->warn(
            0, "ARCTALLY_SIGNALS=%s is ignored; use 0 for no signal handlers, or 1", reading->text);
}

static void read_timeout(const struct reading *reading)
{
    const char *rest = reading->text;
    int64_t seconds = *rest == '.' ? 0 : decimal_read(&rest, LONGEST_TIMEOUT_S);
    unsigned milliseconds = 0;
    if (*rest == '.' && is_digit(rest[1]))
        for (unsigned unit = MS_PER_SECOND / 10; is_digit(*++rest); unit /= 10)
            milliseconds += unit * (unsigned)(*rest - '0');
    if (*rest || seconds < 0)
        reading->environment->warn(
            0, "ARCTALLY_LOCK_TIMEOUT=%s is ignored; give up to %d seconds, like 30 or 0.5",
            reading->text, LONGEST_TIMEOUT_S);
    else
        reading->settings->lock_timeout_ms = (unsigned)seconds * MS_PER_SECOND + milliseconds;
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

/* The number that fills the text, or -1. */
static int signal_number(const char *text)
{
    int64_t number = decimal_read(&text, HIGHEST_SIGNAL);
    return *text ? -1 : (int)number;
}

/* What follows RTMIN or RTMAX: nothing, or this sign and a number. Negative if it is neither. */
static int real_time_offset(const char *text, char sign)
{
    return !*text ? 0 : *text == sign ? signal_number(text + 1) : -1;
}

static int real_time_signal(const char *name)
{
    const char *above = after_word(name, "rtmin"), *below = after_word(name, "rtmax");
    int number = above   ? SIGRTMIN + real_time_offset(above, '+')
                 : below ? SIGRTMAX - real_time_offset(below, '-')
                         : signal_number(name);
    return number >= SIGRTMIN && number <= SIGRTMAX ? number : 0;
}

static void read_dump_signal(const struct reading *reading)
{
    const char *text = reading->text;
    const char *name = after_word(text, "sig") ? after_word(text, "sig") : text;
    int number = real_time_signal(name);
    for (size_t i = 0; i < sizeof dump_signals / sizeof *dump_signals; i++)
        if (is_word(name, dump_signals[i].name) || signal_number(text) == dump_signals[i].number)
            number = dump_signals[i].number;
    reading->settings->dump_signal = number;
    if (!number)
        reading->environment->warn(0,
                                   "ARCTALLY_DUMP_SIGNAL=%s is ignored; name a signal that a "
                                   "program can go on after, like USR1, HUP or RTMIN+3",
                                   text);
}

static void read_spool(const struct reading *reading)
{
    struct settings *settings = reading->settings;
    size_t size = strlen(reading->text) + 1;
    if (size <= sizeof settings->spool_text)
        settings->spool = memcpy(settings->spool_text, reading->text, size);
    else
        reading->environment->fail(
            ENAMETOOLONG, "the spool %s is ignored: %m; choose a shorter path", reading->text);
}

static void read_label(const struct reading *reading)
{
    size_t size = strlen(reading->text) + 1;
    if (size <= sizeof reading->settings->label)
        memcpy(reading->settings->label, reading->text, size);
    else
        reading->environment->warn(0, "ARCTALLY_LABEL is ignored; shorten it to %d bytes",
                                   IDENTITY_LONGEST_LABEL);
}

static bool apply(struct reading *reading, const char *name,
                  void (*reader)(const struct reading *reading))
{
    reading->text = environment_setting(reading->environment, name);
    if (reading->text)
        reader(reading);
    return reading->text != NULL;
}

void settings_read(struct settings *settings, const struct environment *environment,
                   const char *compiled_spool)
{
    settings->spool = compiled_spool;
    settings->lock_timeout_ms = SETTINGS_USUAL_TIMEOUT_MS;
    settings->install_handlers = true;

    struct reading reading = {.settings = settings, .environment = environment};
    apply(&reading, "ARCTALLY_LOG", read_log_level);
    if (!apply(&reading, "ARCTALLY_DIR", read_spool))
        apply(&reading, "PROF_DIR", read_spool);
    apply(&reading, "ARCTALLY_LABEL", read_label);
    apply(&reading, "ARCTALLY_SIGNALS", read_signals);
    apply(&reading, "ARCTALLY_DUMP_SIGNAL", read_dump_signal);
    apply(&reading, "ARCTALLY_LOCK_TIMEOUT", read_timeout);
}
