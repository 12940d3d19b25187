/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/plan.h"

#include "cli/memory.h"
#include "launcher/quoting.h"
#include "portable/any_dpi.h"

#include <string.h>

static bool any_word_holds(const struct arglist *words, const char *text)
{
    for (size_t i = 0; i < words->count; i++)
        if (strstr(words->items[i], text))
            return true;
    return false;
}

/* Most commands need no question. However an option for profiles is spelled or abbreviated, it has
 * one of these parts in it. The last two are for files that may hold such an option: a specs file,
 * and a response file that -Wl hands to the linker. */
static bool may_concern_profiles(const struct arglist *words)
{
    static const char *const parts[] = {"-cov", "gcov", "profile-", "-probabilities", "-spe", ",@"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (any_word_holds(words, parts[i]))
            return true;
    return false;
}

/* The driver has already dropped each flag that a later -fno- form undoes. */
static bool asks_for_counters(const char *option)
{
    return after_prefix(option, "-fprofile-generate=") ||
           is_one_of(option, LIST("-fprofile-generate", "-fprofile-arcs", "--coverage",
                                  "-fcondition-coverage", "-fpath-coverage"));
}

static void read_compile_options(struct plan *plan, const struct arglist *options)
{
    plan->options = *options;
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i], *path = after_prefix(option, "-fprofile-use=");
        if (asks_for_counters(option))
            plan->instruments = true;
        else if (path || is_one_of(option, LIST("-fprofile-use", "-fbranch-probabilities")))
            plan->uses_profile = true;
        else if (is_one_of(option, LIST("-fno-profile-use", "-fno-branch-probabilities")))
            plan->uses_profile = false;
        else if (after_prefix(option, "-fplugin=") && strcmp(basename(option), "arctally.so") == 0)
            plan->loads_plugin = true;
        if (path)
            plan->profile_path = path;
    }
    plan->uses_dpi =
        plan->uses_profile && plan->profile_path && portable_is_meant(plan->profile_path);
}

static void read_driver_options(struct plan *plan, const struct arglist *options)
{
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        if (is_one_of(option, LIST("-m16", "-m32", "-mx32", "-mabi=ilp32")))
            plan->other_abi = option;
        else if (is_one_of(option, LIST("-m64", "-mabi=lp64")))
            plan->other_abi = NULL;
        else if (strcmp(option, "-shared") == 0)
            plan->shared = true;
    }
}

/* Returns the word after `option`, or "". */
static const char *value_of(const struct arglist *step, const char *option)
{
    for (size_t i = 0; i + 1 < step->count; i++)
        if (strcmp(step->items[i], option) == 0)
            return step->items[i + 1];
    return "";
}

/* The source stands among the options. The driver names it in -dumpbase too, but for its folder;
 * with -o the two may differ, but then the command has only one unit. */
static struct unit read_unit(const struct arglist *step)
{
    const char *base = value_of(step, "-dumpbase"), *source = base;
    for (size_t i = step->count; i-- > 1;)
        if (strcmp(basename(step->items[i]), base) == 0)
            source = step->items[i];
    int length = (int)(strlen(base) - strlen(value_of(step, "-dumpbase-ext")));
    return (struct unit){source, xasprintf("%s%.*s", value_of(step, "-dumpdir"), length, base)};
}

/* Each language's compiler gets -dumpbase. It is also run to preprocess, and to print its help. */
static bool makes_code(const struct arglist *step)
{
    return arglist_has(step, "-dumpbase") && !arglist_has(step, "-E") &&
           !arglist_has(step, "-fsyntax-only") && !arglist_has(step, "help-dummy");
}

/* With -wrapper, the program is not the step's first word. */
static bool is_link(const struct arglist *step)
{
    for (size_t i = 0; i < step->count; i++)
        if (strcmp(basename(step->items[i]), "collect2") == 0)
            return !arglist_has(step, "--version");
    return false;
}

static void read_step(struct plan *plan, const struct arglist *step)
{
    if (makes_code(step)) {
        read_compile_options(plan, step);
        *APPEND(plan->units, plan->unit_count) = read_unit(step);
    } else if (arglist_has(step, "-M") || arglist_has(step, "-MM") || arglist_has(step, "-MD") ||
               arglist_has(step, "-MMD")) {
        /* The plugin lists a .dpi among the dependencies. */
        struct plan listing = {0};
        read_compile_options(&listing, step);
        plan->uses_dpi |= listing.uses_dpi;
        plan->loads_plugin |= listing.loads_plugin;
    } else if (is_link(step)) {
        plan->links = true;
        plan->may_link_libgcov = arglist_has(step, "-lgcov");
        plan->shared |= arglist_has(step, "-shared") || arglist_has(step, "--shared") ||
                        arglist_has(step, "-Bshareable");
    }
}

/* In the driver's answer, a line that starts with a blank is a program that it would run. */
static void read_answer(struct plan *plan, char *text)
{
    static const char options_label[] = "COLLECT_GCC_OPTIONS=";
    while (text && *text) {
        if (*text == ' ') {
            struct arglist step = split_shell_line(&text);
            read_step(plan, &step);
        } else if (after_prefix(text, options_label)) {
            text += strlen(options_label);
            struct arglist options = split_shell_line(&text);
            read_driver_options(plan, &options);
        } else {
            strsep(&text, "\n");
        }
    }
}

bool plan_read(const char *const *command, struct plan *plan)
{
    *plan = (struct plan){0};
    struct arglist words = expand_response_files(command + 1);
    if (!may_concern_profiles(&words))
        return true;
    struct capture answer;
    if (!compiler_ask(command, &plan->compiler, &answer))
        return false;
    if (!answer.succeeded)
        return true;

    char *text = xasprintf("%s%s", answer.output, answer.errors);
    if (strstr(text, "\nCOLLECT_GCC="))
        read_answer(plan, text);
    else /* This is not GCC's driver, so all that we know of the command is its own words. */
        read_compile_options(plan, &words);

    /* The driver hands a response file's inputs to the linker in another, which is gone by now. */
    plan->may_link_libgcov |=
        plan->links && (any_word_holds(&words, "gcov") || any_word_holds(&words, ",@"));
    return true;
}
