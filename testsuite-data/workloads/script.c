/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An interpreter: many small calls, indirect calls, longjmp. Link with duktape.c. */
#include "driver.h"

#include <duktape.h>
#include <sys/mman.h>
#include <sys/time.h>

static const char source[] = "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
                             "var sum = fib(25), list = [], table = {}, i;"
                             "for (i = 0; i < 30000; i++) list.push((i * 7919) % 10007);"
                             "list.sort(function (a, b) { return a - b; });"
                             "for (i = 0; i < 30000; i++) table['k' + i] = i;"
                             "var text = JSON.stringify(table);"
                             "sum += Object.keys(JSON.parse(text)).length;"
                             "sum + text.replace(/k(\\d)\\d/g, '$1').length";

/*
 * Duktape seeds its hashes and its sort with the time and the address of its first allocation.
 * Both are held still, so that every build takes the same path.
 */
#define HOME_ADDRESS ((void *)0x2000000000)

int gettimeofday(struct timeval *now, void *zone)
{
    *now = (struct timeval){0};
    return 0;
}

static void *allocate(void *data, duk_size_t size)
{
    void **home = data;
    if (*home)
        return malloc(size);
    *home = mmap(HOME_ADDRESS, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return *home;
}

static void *reallocate(void *data, void *block, duk_size_t size)
{
    return realloc(block, size);
}

static void release(void *data, void *block)
{
    if (block != *(void **)data)
        free(block);
}

static long work(void)
{
    void *home = NULL;
    duk_context *context = duk_create_heap(allocate, reallocate, release, &home, NULL);
    duk_eval_string(context, source);
    long result = duk_get_int(context, -1);
    duk_destroy_heap(context);
    return result;
}
