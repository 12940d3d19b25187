/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/link/line.h"

#include "cli/memory.h"
#include "launcher/quoting.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

struct reader {
    struct link_line line;
    /* Bit 0 says that -l now finds only archives. The higher bits are what --push-state saved. */
    uint64_t static_stack;
    bool shared, partial, static_sanitizer;
    bool has_libc, static_libc, names_libgcov;
    bool in_system_libraries;
    size_t run_start; /* Of the system's libraries that were read last. */
};

/* A library that the command line names, by -l or by its path. */
struct library {
    const char *name; /* "c" for libc, or NULL if the word names no library. */
    size_t word_count;
    bool is_static;
};

static struct library library_of_file(const char *path, size_t word_count)
{
    const char *name = after_prefix(basename(path), "lib"), *suffix = strrchr(path, '.');
    if (!name || !suffix || !is_one_of(suffix, LIST(".a", ".so")))
        return (struct library){.word_count = word_count};
    return (struct library){xasprintf("%.*s", (int)(suffix - name), name), word_count,
                            strcmp(suffix, ".a") == 0};
}

static struct library read_library(const struct reader *reader, const char *const *word)
{
    size_t count = is_one_of(word[0], LIST("-l", "--library")) && word[1] ? 2 : 1;
    const char *name = count == 2 ? word[1] : after_prefix(word[0], "--library=");
    if (!name)
        name = after_prefix(word[0], "-l");
    if (name && name[0] != ':')
        return (struct library){name, count, reader->static_stack & 1};
    if (name || word[0][0] != '-')
        return library_of_file(name ? name + 1 : word[0], count);
    return (struct library){.word_count = 1};
}

/* The linkers take a long option with one dash or with two. */
static const char *with_one_dash(const char *word)
{
    return after_prefix(word, "--") ? word + 1 : word;
}

static void read_option(struct reader *reader, const char *option)
{
    if (is_one_of(option, LIST("-shared", "-Bshareable")))
        reader->shared = true;
    else if (is_one_of(option, LIST("-r", "-i", "-Ur", "-relocatable")))
        reader->partial = true;
    else if (is_one_of(option, LIST("-static", "-Bstatic", "-dn", "-non_shared")))
        reader->static_stack |= 1;
    else if (is_one_of(option, LIST("-Bdynamic", "-dy", "-call_shared")))
        reader->static_stack &= ~UINT64_C(1);
    else if (strcmp(option, "-push-state") == 0)
        reader->static_stack = reader->static_stack << 1 | (reader->static_stack & 1);
    else if (strcmp(option, "-pop-state") == 0)
        reader->static_stack >>= 1;
}

static void read_input(struct reader *reader, const struct library *library)
{
    struct link_line *line = &reader->line;
    const char *name = library->name ? library->name : "";
    bool is_system = is_one_of(name, LIST("c", "gcc", "gcc_eh", "gcc_s", "pthread"));
    if (is_system && !reader->in_system_libraries)
        reader->run_start = line->words.count;
    reader->in_system_libraries = is_system;

    if (strcmp(name, "gcc") == 0 && line->first_libgcc > line->words.count) {
        line->first_libgcc = line->words.count;
    } else if (strcmp(name, "c") == 0) {
        line->system_libraries = reader->run_start;
        line->libgcov_follows_libc = false;
        reader->has_libc = true;
        reader->static_libc = library->is_static;
    } else if (is_one_of(name, LIST("asan", "tsan", "lsan"))) {
        reader->static_sanitizer |= library->is_static;
    }
}

/* Reads one option or input, and returns how many words it has. */
static size_t read_item(struct reader *reader, const char *const *word)
{
    struct link_line *line = &reader->line;
    struct library library = read_library(reader, word);
    const char *option = with_one_dash(word[0]);
    size_t count = library.word_count;

    if (is_one_of(option, LIST("-o", "-output", "-exclude-libs", "-soname", "-h")) && word[1]) {
        count = 2; /* The value may look like an input. */
    } else if (library.name && strcmp(library.name, "gcov") == 0) {
        line->libgcov_follows_libc = reader->has_libc;
        reader->names_libgcov = true;
        reader->in_system_libraries = false;
        return count;
    } else if (library.name) {
        read_input(reader, &library);
    } else if (option[0] == '-') {
        read_option(reader, option);
    } else {
        read_input(reader, &library);
        arglist_add(&line->files, word[0]);
    }
    for (size_t i = 0; i < count; i++)
        arglist_add(&line->words, word[i]);
    return count;
}

/* Some compilers have none, such as musl-gcc. */
static const char *find_libgcov(const struct arglist *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *folder = after_prefix(words->items[i], "-L");
        const char *path = folder ? xasprintf("%s/libgcov.a", folder) : NULL;
        if (path && access(path, R_OK) == 0)
            return path;
    }
    return NULL;
}

static enum output_kind kind_of(const struct reader *reader)
{
    if (reader->partial)
        return OUTPUT_OBJECT;
    if (reader->shared)
        return OUTPUT_LIBRARY;
    if (reader->static_libc)
        return OUTPUT_STATIC_PROGRAM;
    return reader->static_sanitizer ? OUTPUT_SANITIZED_PROGRAM : OUTPUT_PROGRAM;
}

struct link_line link_line_read(const struct arglist *words)
{
    struct reader reader = {.line.first_libgcc = SIZE_MAX};
    for (size_t i = 0; i < words->count;)
        i += read_item(&reader, words->items + i);
    if (!reader.has_libc) {
        reader.line.system_libraries = reader.line.words.count;
        reader.static_libc = reader.static_stack & 1;
    }
    reader.line.libgcov = reader.names_libgcov ? find_libgcov(words) : NULL;
    reader.line.kind = kind_of(&reader);
    return reader.line;
}

static void add_words(struct arglist *result, const struct arglist *words, size_t from, size_t to)
{
    while (from < to)
        arglist_add(result, words->items[from++]);
}

static void add_file_of_options(struct arglist *result, const char *folder, const char *name)
{
    struct arglist options = expand_response_files(LIST(xasprintf("@%s/%s", folder, name)));
    add_words(result, &options, 0, options.count);
}

/* libgcov stays behind the runtime, for the names that only it has: __gcov_info_to_gcda, say. */
static void add_archives(struct arglist *result, const struct link_line *line, const char *folder)
{
    static const char *const archives[] = {
        [OUTPUT_PROGRAM] = "libarctally.a",
        [OUTPUT_STATIC_PROGRAM] = "libarctally-static.a",
        [OUTPUT_SANITIZED_PROGRAM] = "libarctally-sanitizer.a",
        [OUTPUT_LIBRARY] = "libarctally-shared.a",
    };
    arglist_add_all(result, LIST("--push-state", "--no-whole-archive",
                                 xasprintf("%s/%s", folder, archives[line->kind])));
    if (line->libgcov)
        arglist_add(result, line->libgcov);
    arglist_add(result, "--pop-state");
}

/* As with `-u __gcov_dump`, which is how a library that has libgcov is made to export it. */
static bool asks_for_gcov_dump(const struct arglist *words)
{
    for (size_t i = 0; i < words->count; i++)
        if (strstr(words->items[i], "__gcov_dump") || strstr(words->items[i], "__gcov_reset"))
            return true;
    return false;
}

/* The runtime goes after the program's inputs, so that their definitions win over its hooks. In a
 * static program it also goes before any libgcc, whose own __wrap_pthread_create would otherwise
 * take the place of ours. */
struct arglist link_line_with_runtime(const struct link_line *line, const char *folder)
{
    if (line->kind == OUTPUT_OBJECT)
        return line->words;

    struct arglist result = {0};
    arglist_add_all(&result, LIST("-u", "__arctally_start"));
    arglist_add(&result, xasprintf("%s/first.o", folder));
    if (line->kind == OUTPUT_LIBRARY && !asks_for_gcov_dump(&line->words))
        arglist_add(&result, xasprintf("%s/private.o", folder));
    size_t next = 0;
    if (line->kind == OUTPUT_STATIC_PROGRAM) {
        add_file_of_options(&result, folder, "static.wrap");
        if (line->first_libgcc < line->system_libraries) {
            next = line->first_libgcc;
            add_words(&result, &line->words, 0, next);
            add_archives(&result, line, folder);
        }
    }
    add_words(&result, &line->words, next, line->system_libraries);
    add_archives(&result, line, folder);
    add_file_of_options(&result, folder, "runtime.libs");
    add_words(&result, &line->words, line->system_libraries, line->words.count);
    if (line->libgcov_follows_libc) /* With -nostdlib, objects may follow libc too. */
        add_archives(&result, line, folder);
    return result;
}
