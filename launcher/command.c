/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/command.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The options whose value is the next word, which must not be taken for a flag or a file. */
static const char *const options_with_value[] = {
    "-A",          "-B",           "-D",
    "-F",          "-I",           "-J",
    "-L",          "-MF",          "-MQ",
    "-MT",         "-T",           "-U",
    "-Xassembler", "-Xlinker",     "-Xpreprocessor",
    "-aux-info",   "-dumpbase",    "-dumpbase-ext",
    "-dumpdir",    "-e",           "-idirafter",
    "-imacros",    "-imultilib",   "-include",
    "-iprefix",    "-iquote",      "-isysroot",
    "-isystem",    "-iwithprefix", "-iwithprefixbefore",
    "-l",          "-o",           "-specs",
    "-u",          "-wrapper",     "-x",
    "-z",          "--include",    "--output",
    "--param",     "--specs",      "--sysroot",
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
    const char *open_option; /* the last word, if this one is its value */
    const char *last_linker_word;
    bool has_input;
};

static void stop_at(struct reader *reader, enum last_step step)
{
    if (step < reader->command.last_step)
        reader->command.last_step = step;
}

/* This and the next functions return the word that is to stand in the given one's place. */
static const char *read_linker_input(struct reader *reader, const char *path)
{
    if (strcmp(basename(path), "libgcov.a") != 0)
        return path;
    reader->command.links_libgcov = true;
    return "-lgcov";
}

static const char *read_file_name(struct reader *reader, const char *name)
{
    const char *suffix = strrchr(name, '.');
    bool is_source = strcmp(reader->language, "none") == 0
                         ? suffix && is_one_of(suffix, source_suffixes)
                         : !after_prefix(reader->language, "assembler");
    reader->has_input = true;
    if (!is_source)
        return read_linker_input(reader, name);
    arglist_add(&reader->command.sources, name);
    return name;
}

static void read_library(struct reader *reader, const char *name)
{
    reader->has_input = true;
    if (is_one_of(name, LIST("gcov", ":libgcov.a")))
        reader->command.links_libgcov = true;
}

static const char *read_linker_word(struct reader *reader, const char *word)
{
    const char *previous = reader->last_linker_word, *library;
    reader->last_linker_word = word;
    reader->has_input = true;
    if (is_one_of(previous, LIST("--exclude-libs", "-exclude-libs")))
        return word;
    if (is_one_of(previous, LIST("-l", "--library")))
        read_library(reader, word);
    else if ((library = after_prefix(word, "-l")) || (library = after_prefix(word, "--library=")))
        read_library(reader, library);
    else if (is_one_of(word, LIST("-r", "-i", "-Ur", "--relocatable")))
        stop_at(reader, STEP_PARTIAL_LINK);
    else if (word[0] != '-')
        return read_linker_input(reader, word);
    return word;
}

/* `word` is -Wl and a list. */
static const char *read_linker_words(struct reader *reader, const char *word)
{
    /* No replacement is longer than what it replaces. */
    char *rest = xstrdup(word), *result = xstrdup(word);
    char *end = stpcpy(result, strsep(&rest, ","));
    while (rest)
        end = stpcpy(stpcpy(end, ","), read_linker_word(reader, strsep(&rest, ",")));
    return strcmp(result, word) == 0 ? word : result;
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

static const char *read_word(struct reader *reader, const char *word)
{
    struct command *command = &reader->command;
    const char *rest;

    if (word[0] != '-' || word[1] == '\0')
        return read_file_name(reader, word);
    if (after_prefix(word, "-Wl,"))
        return read_linker_words(reader, word);
    if (is_one_of(word, LIST("--coverage", "-coverage")))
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
    else if (word[1] == 'f' || word[1] == '-')
        read_feature(reader, word + 2);
    return word;
}

/* `option` is one that takes the next word as its value. */
static const char *read_value(struct reader *reader, const char *option, const char *value)
{
    if (strcmp(option, "-Xlinker") == 0)
        return read_linker_word(reader, value);
    if (strcmp(option, "-x") == 0)
        reader->language = value;
    else if (strcmp(option, "-l") == 0)
        read_library(reader, value);
    return value;
}

static const char *read_next(struct reader *reader, const char *word)
{
    const char *option = reader->open_option;
    reader->open_option = NULL;
    if (option)
        return read_value(reader, option, word);
    if (!is_one_of(word, options_with_value))
        return read_word(reader, word);
    reader->open_option = word;
    return word;
}

/* A response file may be too long for a command line, so it stays one unless it must change. */
static void read_argument(struct reader *reader, const char *argument)
{
    struct arglist words = {0};
    bool has_changed = false;
    arglist_add_expanded(&words, argument);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = read_next(reader, words.items[i]);
        has_changed |= word != words.items[i];
        words.items[i] = word;
    }
    arglist_add_all(&reader->command.arguments, has_changed ? words.items : LIST(argument));
    free(words.items);
}

struct command command_read(const char *const *arguments)
{
    struct reader reader = {
        .command.last_step = STEP_LINK, .language = "none", .last_linker_word = ""};
    for (; *arguments; arguments++)
        read_argument(&reader, *arguments);

    if (reader.counting)
        reader.command.instruments = true;
    if (!reader.has_input)
        reader.command.last_step = STEP_NO_CODE;
    return reader.command;
}
