/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/findings.h"

#include "cli/escape.h"
#include "cli/memory.h"
#include "cli/number.h"
#include "store/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct finding {
    enum severity severity;
    const char *text, *remedy;
};

static struct finding *findings;
static size_t finding_count;
static bool has_headings;

PRINTF_LIKE(1, 0) static const char *escaped(const char *format, va_list arguments)
{
    char *text = xvasprintf(format, arguments);
    return escape_copy(text);
}

static void start_paragraph(void)
{
    if (has_headings)
        putchar('\n');
    has_headings = true;
}

void heading(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    start_paragraph();
    puts(escaped(format, arguments));
    va_end(arguments);
}

void fact(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("  %-9s %s\n", label, escaped(format, arguments));
    va_end(arguments);
}

void finding(enum severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *APPEND(findings, finding_count) = (struct finding){severity, escaped(format, arguments), ""};
    va_end(arguments);
}

void remedy(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    findings[finding_count - 1].remedy = escaped(format, arguments);
    va_end(arguments);
}

void finding_from_message(enum severity severity, const char *message)
{
    const char *advice = strrchr(message, ';');
    finding(severity, "%.*s", (int)(advice ? (size_t)(advice - message) : strlen(message)),
            message);
    remedy("%s", advice ? advice + strspn(advice, "; ") : "correct that, and try again");
}

static size_t print_findings(enum severity severity, const char *label)
{
    size_t count = 0;
    for (size_t i = 0; i < finding_count; i++) {
        if (findings[i].severity != severity)
            continue;
        start_paragraph();
        printf("%s: %s\n  remedy: %s\n", label, findings[i].text, findings[i].remedy);
        count++;
    }
    return count;
}

int findings_conclude(void)
{
    print_findings(NOTE, "note");
    size_t problems = print_findings(PROBLEM, "problem");
    if (problems)
        heading("%zu problem%s found.", problems, plural(problems));
    else
        heading("No problems found.");
    return problems ? STATUS_FAILED : STATUS_DONE;
}

void cases_add(struct cases *cases, const char *name)
{
    if (!cases->count++)
        cases->first = name;
}

const char *cases_text(const struct cases *cases)
{
    return cases->count > 1 ? xasprintf("%s (and %zu more)", cases->first, cases->count - 1)
                            : cases->first;
}

const char *quoted(const char *word)
{
    struct scratch scratch = heap_scratch();
    char *copy = xstrdup(path_quote(&scratch, word));
    scratch_release(&scratch);
    return copy;
}

const char *quoted_spool(const char *path)
{
    const char *word = *path == '-' || *path == '@' ? "./" : "";
    for (const char *pid; (pid = strstr(path, "%p")); path = pid + strlen("%p"))
        word = xasprintf("%s%s[0-9]*", word,
                         pid > path ? quoted(xasprintf("%.*s", (int)(pid - path), path)) : "");
    return xasprintf("%s%s", word, *path ? quoted(path) : "");
}
