/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hot = 1000 per run, and each of f00000..f33333 = 1: a profile of many pages; argv[1] = "grow"
 * adds indirect-call targets, "wait" holds the exit for support/launch.c. */
#include <string.h>
#include <unistd.h>

#include "hot.h"

#define X4(M, p) M(p##0) M(p##1) M(p##2) M(p##3)
#define X16(M, p) X4(M, p##0) X4(M, p##1) X4(M, p##2) X4(M, p##3)
#define X64(M, p) X16(M, p##0) X16(M, p##1) X16(M, p##2) X16(M, p##3)
#define X256(M, p) X64(M, p##0) X64(M, p##1) X64(M, p##2) X64(M, p##3)
#define X1024(M, p) X256(M, p##0) X256(M, p##1) X256(M, p##2) X256(M, p##3)
#define DEFINE(name)                          \
    __attribute__((noinline)) void name(void) \
    {                                         \
        sink++;                               \
    }
#define CALL(name) name();
#define ADDRESS(name) name,

X1024(DEFINE, f)
X16(DEFINE, target)
static void (*volatile targets[])(void) = {X16(ADDRESS, target)};

int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "";
    int distinct = strcmp(mode, "grow") ? 1 : 16;
    char byte = 0;
    run(1000);
    X1024(CALL, f)
    for (int i = 0; i < 16; i++)
        targets[i % distinct]();
    if (!strcmp(mode, "wait"))
        return write(1, &byte, 1) != 1 || read(0, &byte, 1) != 0;
    return 0;
}
