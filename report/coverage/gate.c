/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/gate.h"

#include "cli/names.h"

#include <string.h>

enum { PERCENT = 100 };

static bool parse_item(struct gate *gate, char *item)
{
    static const char *const singular[MEASURES] = {"line", "function", "branch", "condition"};
    enum measure measure = MEASURE_LINES;
    char *number = strchr(item, '=');
    if (number) {
        *number++ = '\0';
        while (measure < MEASURES && strcmp(item, singular[measure]) != 0 &&
               strcmp(item, MEASURE_NAMES[measure]) != 0)
            measure++;
    }
    number = number ? number : item;
    bool has_sign = name_ends_with(number, "%");
    if (has_sign)
        *strrchr(number, '%') = '\0';
    struct ratio percent;
    if (measure == MEASURES || !number_parse_ratio(number, &percent) ||
        percent.numerator > (__int128)PERCENT * percent.denominator)
        return false;
    /* 0.8 is far likelier to mean 80% than what it says, and would let anything pass. */
    if (!has_sign && percent.numerator && percent.numerator < percent.denominator)
        return false;
    gate->percents[measure] = percent;
    return true;
}

bool gate_parse(struct gate *gate, const char *list)
{
    struct words items = {0};
    words_add_list(&items, list);
    bool is_valid = items.count > 0;
    for (size_t i = 0; i < items.count; i++)
        is_valid &= parse_item(gate, items.items[i]);
    words_free(&items);
    return is_valid;
}

static bool passes(struct ratio percent, const struct coverage *coverage, enum measure measure)
{
    struct score score = coverage->total.of[measure];
    if (measure == MEASURE_CONDITIONS && !score.total && !coverage->is_of_changes) {
        diag_error("no condition was counted, so --fail-under cannot test them; compile with "
                   "-fcondition-coverage, on GCC 14 or later");
        return false;
    }
    if (!score.total || (__int128)score.covered * PERCENT * percent.denominator >=
                            (__int128)score.total * percent.numerator)
        return true;
    /* Rounded down, so that it never looks like enough. */
    size_t hundredths = score.covered * PERCENT * PERCENT / score.total;
    diag_error("%zu of %zu %s%s are covered, or %zu.%02zu%%, and --fail-under asks for %g%%",
               score.covered, score.total, coverage->is_of_changes ? "changed " : "",
               MEASURE_NAMES[measure], hundredths / PERCENT, hundredths % PERCENT,
               (double)percent.numerator / (double)percent.denominator);
    return false;
}

bool gate_passes(const struct gate *gate, const struct coverage *coverage)
{
    bool is_set = false, is_passed = true;
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        if (gate->percents[measure].denominator) {
            is_set = true;
            is_passed &= passes(gate->percents[measure], coverage, measure);
        }
    }
    if (!is_set || !coverage->has_unbuilt_change)
        return is_passed;
    diag_error("a changed source was not compiled again, so --fail-under cannot test its lines; "
               "build and run the tests first");
    return false;
}
