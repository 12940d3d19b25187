/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/command.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The options whose value is the next word, which must not be taken for a flag or a file. */
static const char *const options_with_value[] = {"-A",
                                                 "-B",
                                                 "-D",
                                                 "-F",
                                                 "-I",
                                                 "-J",
                                                 "-L",
                                                 "-MF",
                                                 "-MQ",
                                                 "-MT",
                                                 "-T",
                                                 "-U",
                                                 "-Xassembler",
                                                 "-Xpreprocessor",
                                                 "-aux-info",
                                                 "-dumpbase",
                                                 "-dumpbase-ext",
                                                 "-dumpdir",
                                                 "-e",
                                                 "-idirafter",
                                                 "-imacros",
                                                 "-imultilib",
                                                 "-include",
                                                 "-iprefix",
                                                 "-iquote",
                                                 "-isysroot",
                                                 "-isystem",
                                                 "-iwithprefix",
                                                 "-iwithprefixbefore",
                                                 "-o",
                                                 "-specs",
                                                 "-u",
                                                 "-wrapper",
                                                 "-z",
                                                 "--include",
                                                 "--output",
                                                 "--param",
                                                 "--specs",
                                                 "--sysroot",
                                                 NULL};

static const char *const source_suffixes[] = {
    ".c",   ".i",   ".cc",  ".cp",  ".cxx", ".cpp", ".CPP", ".c++", ".C",   ".ii",
    ".m",   ".mm",  ".f",   ".for", ".ftn", ".fpp", ".F",   ".FOR", ".FTN", ".FPP",
    ".f90", ".f95", ".f03", ".f08", ".F90", ".F95", ".F03", ".F08", NULL};

/* The -f flags that make counters. Each has a -fno- form that undoes it alone. */
static const char *const counting_flags[] = {"profile-arcs", "profile-generate",
                                             "condition-coverage", "path-coverage"};

struct reader {
    struct command command;
    unsigned counting; /* a bit for each of counting_flags that is on */
    const char *language;
    bool has_input;
};

bool is_libgcov_path(const char *word)
{
    return word[0] != '-' && strcmp(basename(word), "libgcov.a") == 0;
}

static void stop_at(struct reader *reader, enum last_step step)
{
    if (step < reader->command.last_step)
        reader->command.last_step = step;
}

static void read_file_name(struct reader *reader, const char *name)
{
    const char *suffix = strrchr(name, '.');
    bool is_source = strcmp(reader->language, "none") == 0
                         ? suffix && is_one_of(suffix, source_suffixes)
                         : !after_prefix(reader->language, "assembler");
    reader->has_input = true;
    if (is_source)
        arglist_add(&reader->command.sources, name);
    else if (is_libgcov_path(name))
        reader->command.links_libgcov = true;
}

static void read_library(struct reader *reader, const char *name)
{
    reader->has_input = true;
    if (is_one_of(name, LIST("gcov", ":libgcov.a")))
        reader->command.links_libgcov = true;
}

static void read_linker_word(struct reader *reader, const char *word)
{
    const char *library = after_prefix(word, "-l");
    reader->has_input = true;
    if (library)
        read_library(reader, library);
    else if (is_one_of(word, LIST("-r", "-i", "-Ur", "--relocatable")))
        stop_at(reader, STEP_PARTIAL_LINK);
}

static void read_linker_words(struct reader *reader, const char *list)
{
    char *copy = xstrdup(list);
    for (char *rest = copy; rest;)
        read_linker_word(reader, strsep(&rest, ","));
    free(copy);
}

/* `flag` follows "-f", or "--", which the driver takes for the same. */
static void read_feature(struct reader *reader, const char *flag)
{
    struct command *command = &reader->command;
    const char *negated = after_prefix(flag, "no-");
    const char *name = negated ? negated : flag;

    for (unsigned i = 0; i < sizeof counting_flags / sizeof *counting_flags; i++)
        if (strcmp(name, counting_flags[i]) == 0)
            reader->counting = negated ? reader->counting & ~(1U << i) : reader->counting | 1U << i;

    if (after_prefix(flag, "profile-generate="))
        command->instruments = true;
    else if (after_prefix(flag, "profile-use=") ||
             is_one_of(name, LIST("profile-use", "branch-probabilities")))
        command->uses_profile = !negated;
    else if (strcmp(flag, "syntax-only") == 0)
        stop_at(reader, STEP_NO_CODE);
    else if (after_prefix(flag, "plugin=") && strcmp(basename(flag), "arctally.so") == 0)
        command->loads_plugin = true;
}

static void read_word(struct reader *reader, const char *word)
{
    struct command *command = &reader->command;
    const char *rest;

    if (word[0] != '-' || word[1] == '\0')
        read_file_name(reader, word);
    else if (is_one_of(word, LIST("--coverage", "-coverage")))
        command->instruments = true;
    else if (is_one_of(word, LIST("-E", "-M", "-MM", "--preprocess")))
        stop_at(reader, STEP_NO_CODE);
    else if (is_one_of(word, LIST("-c", "-S", "--compile", "--assemble")))
        stop_at(reader, STEP_COMPILE);
    else if (strcmp(word, "-r") == 0)
        stop_at(reader, STEP_PARTIAL_LINK);
    else if (is_one_of(word, LIST("-shared", "--shared")))
        command->shared = true;
    else if (is_one_of(word, LIST("-m16", "-m32", "-mx32", "-mabi=ilp32")))
        command->other_abi = word;
    else if (is_one_of(word, LIST("-m64", "-mabi=lp64")))
        command->other_abi = NULL;
    else if ((rest = after_prefix(word, "-x")))
        reader->language = rest;
    else if ((rest = after_prefix(word, "-l")))
        read_library(reader, rest);
    else if ((rest = after_prefix(word, "-Wl,")))
        read_linker_words(reader, rest);
    else if (word[1] == 'f' || word[1] == '-')
        read_feature(reader, word + 2);
}

/* Returns false if `option` takes no separate value. */
static bool read_pair(struct reader *reader, const char *option, const char *value)
{
    if (strcmp(option, "-x") == 0)
        reader->language = value;
    else if (strcmp(option, "-l") == 0)
        read_library(reader, value);
    else if (strcmp(option, "-Xlinker") == 0)
        read_linker_word(reader, value);
    else
        return is_one_of(option, options_with_value);
    return true;
}

struct command command_read(const char *const *arguments)
{
    struct arglist words = {0};
    for (; *arguments; arguments++)
        arglist_add_expanded(&words, *arguments);

    struct reader reader = {.command.last_step = STEP_LINK, .language = "none"};
    for (size_t i = 0; i < words.count; i++) {
        if (i + 1 < words.count && read_pair(&reader, words.items[i], words.items[i + 1]))
            i++;
        else
            read_word(&reader, words.items[i]);
    }
    free(words.items);

    if (reader.counting)
        reader.command.instruments = true;
    if (!reader.has_input)
        reader.command.last_step = STEP_NO_CODE;
    return reader.command;
}
