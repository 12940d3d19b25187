/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A host, instrumented or not, that loads two builds of library.c. The listed count is the sum for
 * the two. Loading one counts 1, its library_run 100, and its destructor 10. */
#include "scenario.h"

#include <dlfcn.h>

static void *load(const char *name)
{
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        puts(dlerror());
        exit(96);
    }
    return library;
}

static void (*function_of(void *library, const char *name))(void)
{
    return (void (*)(void))dlsym(library, name);
}

static void *one, *two;

static void run_both(void)
{
    function_of(one, "library_run")();
    function_of(two, "library_run")();
}

static void load_and_run(void)
{
    one = load("./one.so");
    two = load("./two.so");
    run_both();
}

static void play_exit(void)
{
    load_and_run();
}

static void play_dlclose(void)
{
    load_and_run();
    dlclose(one);
    dlclose(two);
    raise(SIGKILL);
}

static void fork_and_run(void)
{
    pid_t child = fork();
    function_of(two, "library_run")();
    if (child == 0)
        exit(0);
    await_child(child);
}

static void play_fork(void)
{
    load_and_run();
    fork_and_run();
}

static void play_fork_after_dlclose(void)
{
    load_and_run();
    dlclose(one);
    fork_and_run();
}

static void play_signal_after_dlclose(void)
{
    load_and_run();
    in_thread(run_both, 0);
    dlclose(two);
    dlclose(one);
    raise(SIGTERM);
}

static void play_flush_by_one(void)
{
    load_and_run();
    function_of(one, "library_flush")();
    raise(SIGKILL);
}

static void play_exec_by_one(void)
{
    load_and_run();
    function_of(one, "library_exec")();
}

static long resident_pages(void)
{
    long pages = 0;
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (fgets(text, sizeof text, file))
        pages = strtol(strchr(text, ' '), NULL, 10);
    fclose(file);
    return pages;
}

/* In a plain host, each of the 180 loads that are measured may leave the page of a shard's record.
 */
static void play_reload(void)
{
    long pages = 0;
    for (int i = 0; i < 100; i++) {
        pages = i == 10 ? resident_pages() : pages;
        load_and_run();
        dlclose(one);
        dlclose(two);
    }
    printf("memory is steady: %d; descriptor %d\n", resident_pages() - pages < 270, dup(0));
}

static void at_end_of(void *library, void (*function)(void))
{
    ((void (*)(void (*)(void)))dlsym(library, "library_call_last"))(function);
}

static void close_one(void)
{
    dlclose(one);
}

static void play_dlclose_by_a_destructor(void)
{
    load_and_run();
    at_end_of(two, close_one);
}

static void open_and_close_two(void)
{
    two = load("./two.so");
    function_of(two, "library_run")();
    dlclose(two);
}

static void play_dlopen_by_a_destructor(void)
{
    one = load("./one.so");
    at_end_of(one, open_and_close_two);
}

/* The rest need an instrumented host. */

static void play_hosted_crash(void)
{
    load_and_run();
    in_thread(run_both, 0);
    fault();
}

static void play_hosted__exit(void)
{
    load_and_run();
    _exit(3);
}

static void play_hosted_exec(void)
{
    load_and_run();
    execl("/bin/true", "true", (char *)NULL);
}

static void (*run_one)(void), (*run_two)(void);

static void play_hosted_calls_between_destructors(void)
{
    load_and_run();
    run_one = function_of(one, "library_run");
    run_two = function_of(two, "library_run");
    at_end_of(one, run_two);
    at_end_of(two, run_one);
}

SCENARIOS(SCENARIO(exit, 222), SCENARIO(dlclose, 222), SCENARIO(fork, 442),
          SCENARIO(fork_after_dlclose, 432), SCENARIO(signal_after_dlclose, 422),
          SCENARIO(flush_by_one, 202), SCENARIO(exec_by_one, 202), SCENARIO(reload, 22200),
          SCENARIO(dlclose_by_a_destructor, 222), SCENARIO(dlopen_by_a_destructor, 122),
          SCENARIO(hosted_crash, 402), SCENARIO(hosted__exit, 202), SCENARIO(hosted_exec, 202),
          SCENARIO(hosted_calls_between_destructors, 422))
