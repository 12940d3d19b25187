/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An interpreter: many small calls, indirect calls, longjmp. Link with duktape.c. */
#include "driver.h"

#include <duktape.h>

static const char source[] = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
                             "var sum = fib(25), list = [], table = {}, i;"
                             "for (i = 0; i < 30000; i++) list.push((i * 7919) % 10007);"
                             "list.sort(function (a, b) { return a - b; });"
                             "for (i = 0; i < 30000; i++) table['k' + i] = i;"
                             "var text = JSON.stringify(table);"
                             "sum += Object.keys(JSON.parse(text)).length;"
                             "sum + text.replace(/k(\\d)\\d/g, '$1').length";

static long work(void)
{
    duk_context *context = duk_create_heap_default();
    duk_eval_string(context, source);
    long result = duk_get_int(context, -1);
    duk_destroy_heap(context);
    return result;
}
