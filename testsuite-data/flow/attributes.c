/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Functions whose attributes change how they are compiled, entered or named. */
#include <stdio.h>
#include <stdlib.h>

typedef int (*step)(int);

#define BODY(x) ((x) % 3 ? (x) + 1 : (x) / 2)

#ifdef __clang__
#define GCC_ONLY(...)
#else
#define GCC_ONLY(...) __attribute__((__VA_ARGS__))
#endif

GCC_ONLY(optimize("O0")) static int unoptimised(int x)
{
    return BODY(x);
}

GCC_ONLY(optimize("O3")) static int optimised(int x)
{
    int sum = 0;
    for (int i = 0; i < x % 50; i++)
        sum += BODY(i);
    return sum;
}

__attribute__((aligned(256), cold)) static int aligned(int x)
{
    return BODY(x);
}

__attribute__((section("steps"), weak)) int placed(int x)
{
    return BODY(x);
}

int renamed(int x) __attribute__((alias("placed")));

__attribute__((patchable_function_entry(5, 2))) static int patchable(int x)
{
    return BODY(x);
}

__attribute__((no_profile_instrument_function, flatten)) static int uncounted(int x)
{
    return optimised(x) + aligned(x);
}

#ifdef __x86_64__
__attribute__((target_clones("default", "sse4.2"))) static int cloned(int x)
{
    return BODY(x);
}

__attribute__((ms_abi, noinline)) static int foreign(int x, step next)
{
    return next(x) % (x + 1);
}
#else
#define cloned aligned
#define foreign(x, next) next(x)
#endif

static int cleanups;

static void clean(const int *x)
{
    if (*x % 2)
        cleanups++;
}

__attribute__((constructor)) static void before(void)
{
    cleanups = unoptimised(4);
}

__attribute__((destructor)) static void after(void)
{
    printf("%d\n", optimised(cleanups));
}

int main(int argc, char **argv)
{
    (void)argv;
    static step volatile steps[] = {unoptimised, optimised, aligned,  placed,
                                    renamed,     patchable, uncounted};
    int sum = 0;
    for (int i = 0; i < 200 * argc; i++) {
        __attribute__((cleanup(clean))) int x = i;
        sum += steps[i % 7](x) + cloned(x) + foreign(x, steps[i % 3]);
    }
    printf("%d %d\n", sum, (int)((size_t)steps[2] % 256));
    return 0;
}
