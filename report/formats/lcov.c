/* SPDX-License-Identifier: GPL-3.0-or-later */
/* lcov's tracefile, as geninfo(1) describes it, in the form that versions 1 and 2 both read. */
#include "cli/escape.h"
#include "report/formats/formats.h"
#include "report/formats/print.h"

#include <string.h>

/* lcov knows a function by its name alone, and builds with different macros may have one name on
 * two lines. The later then gets its line as a suffix, as GCC's clones get a number. */
static bool is_repeat(const struct file_counts *counts, const struct index *by_symbol, size_t at)
{
    const char *symbol = counts->functions[at].symbol;
    for (struct index_search search = index_search(by_symbol, index_hash_text(symbol));
         index_next(&search);)
        if (search.item < at && strcmp(counts->functions[search.item].symbol, symbol) == 0)
            return true;
    return false;
}

static void write_functions(FILE *out, const struct file_counts *counts)
{
    struct index by_symbol = {0};
    for (size_t i = 0; i < counts->function_count; i++)
        index_add(&by_symbol, index_hash_text(counts->functions[i].symbol), i);
    for (int with_calls = 0; with_calls < 2; with_calls++) {
        for (size_t i = 0; i < counts->function_count; i++) {
            const struct covered_function *function = &counts->functions[i];
            if (with_calls)
                print_number(out, "FNDA:", (uint64_t)function->calls);
            else
                print_number(out, "FN:", function->line);
            putc_unlocked(',', out);
            escape_text(out, function->symbol);
            if (is_repeat(counts, &by_symbol, i))
                print_number(out, ".", function->line);
            putc_unlocked('\n', out);
        }
    }
    index_free(&by_symbol);
}

/* A decision is one of lcov's blocks. If it was never reached, its outcomes have a dash. */
static void write_branches(FILE *out, const struct file_counts *counts)
{
    const struct covered_branch *branches = counts->branches;
    for (size_t first = 0, end = 0, block = 0; first < counts->branch_count; first = end) {
        bool was_reached = false;
        for (; end < counts->branch_count && is_same_decision(&branches[first], &branches[end]);
             end++)
            was_reached |= branches[end].count > 0;
        block = first && branches[first - 1].line == branches[first].line ? block + 1 : 0;
        for (size_t i = first; i < end; i++) {
            print_number(out, "BRDA:", branches[i].line);
            print_number(out, ",", block);
            print_number(out, ",", i - first);
            if (was_reached)
                print_number(out, ",", (uint64_t)branches[i].count);
            else
                fputs_unlocked(",-", out);
            putc_unlocked('\n', out);
        }
    }
}

static void write_score(FILE *out, const char *key, struct score score)
{
    fprintf(out, "%sF:%zu\n%sH:%zu\n", key, score.total, key, score.covered);
}

void coverage_write_lcov(FILE *out, const struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->file_count; i++) {
        const struct covered_file *file = &coverage->files[i];
        fputs("TN:\nSF:", out);
        escape_text(out, file->name);
        fputc('\n', out);
        write_functions(out, &file->counts);
        write_score(out, "FN", file->scores.of[MEASURE_FUNCTIONS]);
        write_branches(out, &file->counts);
        write_score(out, "BR", file->scores.of[MEASURE_BRANCHES]);
        for (size_t n = 0; n < file->counts.line_count; n++) {
            print_number(out, "DA:", file->counts.lines[n].line);
            print_number(out, ",", (uint64_t)file->counts.lines[n].count);
            putc_unlocked('\n', out);
        }
        write_score(out, "L", file->scores.of[MEASURE_LINES]);
        fputs("end_of_record\n", out);
    }
}
