/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/pages.h"
#include "store/path.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct scratch scratch = {.source = &pages_source};

static const char *variable(const char *name)
{
    return strcmp(name, "SET") == 0 ? "%p" : NULL;
}

static void expands(void **state)
{
    (void)state;
    struct path_variables variables = {.pid = 407, .host = "node", .variable = variable};
    assert_string_equal(path_expand(&scratch, "%h/%p.%p", &variables), "node/407.407");
    assert_string_equal(path_expand(&scratch, "a%q{SET}b%q{UNSET}c", &variables), "a%pbc");
    assert_string_equal(path_expand(&scratch, "%x%q%q{SET%", &variables), "%x%q%q{SET%");
    variables.host = NULL;
    assert_string_equal(path_expand(&scratch, "%h", &variables), "%h");
}

static void relocates(void **state)
{
    (void)state;
    assert_string_equal(path_relocate(&scratch, "/a/b/c.gcda", "", 0), "/a/b/c.gcda");
    assert_string_equal(path_relocate(&scratch, "/a/b/c.gcda", "/to/", 0), "/to/a/b/c.gcda");
    assert_string_equal(path_relocate(&scratch, "/a/b/c.gcda", "to", 1), "to/b/c.gcda");
    assert_string_equal(path_relocate(&scratch, "/a/b/c.gcda", "", 9), "./c.gcda");
    assert_string_equal(path_relocate(&scratch, "c.gcda", "/to", 1), "/to/c.gcda");
}

static void quotes_only_what_needs_it(void **state)
{
    (void)state;
    assert_string_equal(path_quote(&scratch, "/Aa/z-0_9.+"), "/Aa/z-0_9.+");
    assert_string_equal(path_quote(&scratch, "a $b"), "'a $b'");
    assert_string_equal(path_quote(&scratch, "it's"), "'it'\\''s'");
}

static void spells_numbers(void **state)
{
    (void)state;
    assert_string_equal(path_decimal(&scratch, 0), "0");
    assert_string_equal(path_decimal(&scratch, UINT64_MAX), "18446744073709551615");
    assert_string_equal(path_hex(&scratch, 0xabc, 2), "bc");
    assert_string_equal(path_hex(&scratch, 0xabc, 16), "0000000000000abc");
}

static void passes_on_a_lack_of_memory(void **state)
{
    (void)state;
    assert_null(PATH_JOIN(&scratch, "a", NULL));
    assert_null(path_folder(&scratch, NULL));
    assert_null(path_absolute(&scratch, NULL));
    assert_null(path_relocate(&scratch, NULL, "to", 1));
    assert_null(path_expand(&scratch, NULL, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expands),
        cmocka_unit_test(relocates),
        cmocka_unit_test(quotes_only_what_needs_it),
        cmocka_unit_test(spells_numbers),
        cmocka_unit_test(passes_on_a_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
