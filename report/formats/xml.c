/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cobertura's format, by its coverage-04.dtd, and SonarQube's generic format for test coverage. */
#include "cli/escape.h"
#include "cli/memory.h"
#include "cli/names.h"
#include "report/formats/formats.h"
#include "report/formats/print.h"
#include "report/model/demangle.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define XML_HEADER "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/* For an attribute or an element's text. What XML cannot hold at all is spelt as \xNN. */
static void write_text(FILE *out, const char *text)
{
    static const char special[] = "&<>\"";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    char *printable = escape_copy(text);
    for (const char *next = printable; *next;) {
        size_t plain = strcspn(next, "&<>\"\xef");
        fwrite_unlocked(next, 1, plain, out);
        next += plain;
        if (*next == '\xef' && next[1] == '\xbf' && (next[2] == '\xbe' || next[2] == '\xbf'))
            fprintf(out, "\\xef\\xbf\\x%02x", (unsigned char)next[2]), next += 3;
        else if (*next == '\xef')
            putc_unlocked(*next++, out);
        else if (*next)
            fputs_unlocked(entities[strchr(special, *next++) - special], out);
    }
    free(printable);
}

static double rate(struct score score)
{
    return score.total ? (double)score.covered / (double)score.total : 1;
}

static void write_rates(FILE *out, const struct scores *scores)
{
    fprintf(out, " line-rate=\"%.6f\" branch-rate=\"%.6f\" complexity=\"0\"",
            rate(scores->of[MEASURE_LINES]), rate(scores->of[MEASURE_BRANCHES]));
}

static void write_line(FILE *out, const struct file_counts *at)
{
    print_number(out, "<line number=\"", at->lines->line);
    print_number(out, "\" hits=\"", (uint64_t)at->lines->count);
    if (!at->branch_count) {
        fputs_unlocked("\" branch=\"false\"/>\n", out);
        return;
    }
    struct score score = counts_score(at).of[MEASURE_BRANCHES];
    print_number(out, "\" branch=\"true\" condition-coverage=\"",
                 100 * score.covered / score.total);
    print_number(out, "% (", score.covered);
    print_number(out, "/", score.total);
    fputs_unlocked(")\"/>\n", out);
}

/* A method has its first line alone, with its calls, since a line may belong to many of them. */
static void write_method(FILE *out, const struct covered_function *function)
{
    char *name = demangle(function->symbol);
    fputs_unlocked("<method name=\"", out);
    write_text(out, name);
    fputs_unlocked("\" signature=\"", out);
    write_text(out, function->symbol);
    print_number(out, ":", function->line);
    print_number(out, "\" line-rate=\"", function->calls > 0);
    print_number(out, "\" branch-rate=\"1\" complexity=\"0\"><lines><line number=\"",
                 function->line);
    print_number(out, "\" hits=\"", (uint64_t)function->calls);
    fputs_unlocked("\" branch=\"false\"/></lines></method>\n", out);
    free(name);
}

static void write_class(FILE *out, const struct covered_file *file)
{
    fputs("<class name=\"", out);
    write_text(out, file->name);
    fputs("\" filename=\"", out);
    write_text(out, file->name);
    fputc('"', out);
    write_rates(out, &file->scores);
    fputs(">\n<methods>\n", out);
    for (size_t i = 0; i < file->counts.function_count; i++)
        write_method(out, &file->counts.functions[i]);
    fputs("</methods>\n<lines>\n", out);
    for (struct file_counts at = {0}; counts_next_line(&file->counts, &at);)
        write_line(out, &at);
    fputs("</lines>\n</class>\n", out);
}

/* A package is a folder. */
struct member {
    char *folder;
    const struct covered_file *file;
};

static int member_order(const void *first, const void *second)
{
    const struct member *a = first, *b = second;
    int order = strcmp(a->folder, b->folder);
    return order ? order : ORDER(a->file, b->file);
}

static void write_packages(FILE *out, const struct coverage *coverage)
{
    size_t count = coverage->file_count;
    struct member *members = xcalloc(count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (struct member){name_folder(coverage->files[i].name), &coverage->files[i]};
    qsort(members, count, sizeof *members, member_order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        struct scores scores = {0};
        for (; end < count && strcmp(members[end].folder, members[first].folder) == 0; end++)
            scores_add(&scores, &members[end].file->scores);
        fputs("<package name=\"", out);
        write_text(out, members[first].folder);
        fputc('"', out);
        write_rates(out, &scores);
        fputs(">\n<classes>\n", out);
        for (size_t i = first; i < end; i++) {
            write_class(out, members[i].file);
            free(members[i].folder);
        }
        fputs("</classes>\n</package>\n", out);
    }
    free(members);
}

void coverage_write_cobertura(FILE *out, const struct coverage *coverage)
{
    const struct score *total = coverage->total.of;
    const char *fixed_time = getenv("SOURCE_DATE_EPOCH");
    int64_t now = time(NULL);
    if (fixed_time)
        number_parse(fixed_time, 0, INT64_MAX, &now);
    fputs(XML_HEADER "<coverage", out);
    write_rates(out, &coverage->total);
    fprintf(out,
            " lines-covered=\"%zu\" lines-valid=\"%zu\" branches-covered=\"%zu\" "
            "branches-valid=\"%zu\" version=\"arctally " ARCTALLY_VERSION "\"",
            total[MEASURE_LINES].covered, total[MEASURE_LINES].total,
            total[MEASURE_BRANCHES].covered, total[MEASURE_BRANCHES].total);
    print_number(out, " timestamp=\"", (uint64_t)now);
    fputs("\">\n<sources>\n<source>", out);
    write_text(out, coverage->root);
    fputs("</source>\n</sources>\n<packages>\n", out);
    write_packages(out, coverage);
    fputs("</packages>\n</coverage>\n", out);
}

void coverage_write_sonarqube(FILE *out, const struct coverage *coverage)
{
    fputs(XML_HEADER "<coverage version=\"1\">\n", out);
    for (size_t i = 0; i < coverage->file_count; i++) {
        fputs("<file path=\"", out);
        write_text(out, coverage->files[i].name);
        fputs("\">\n", out);
        for (struct file_counts at = {0}; counts_next_line(&coverage->files[i].counts, &at);) {
            print_number(out, "<lineToCover lineNumber=\"", at.lines->line);
            fputs_unlocked(at.lines->count > 0 ? "\" covered=\"true" : "\" covered=\"false", out);
            if (at.branch_count) {
                print_number(out, "\" branchesToCover=\"", at.branch_count);
                print_number(out, "\" coveredBranches=\"",
                             counts_score(&at).of[MEASURE_BRANCHES].covered);
            }
            fputs_unlocked("\"/>\n", out);
        }
        fputs("</file>\n", out);
    }
    fputs("</coverage>\n", out);
}
