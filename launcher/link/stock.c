/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "launcher/link/stock.h"

#include "cli/memory.h"
#include "format/abi.h"
#include "launcher/capture.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each object that stock GCC has instrumented calls this. */
#define STOCK_SYMBOL "__gcov_init"

/* Each library that has our runtime exports this. A program that is linked with such a library
 * gets the runtime too, since only a program can hook the ways in which a process ends. */
#define LIBRARY_SYMBOL "__arctally_flush"

/* Looks for a name in the string tables, which are the same for real code and for LTO's. */
static bool holds_name(const void *bytes, size_t size, const char *name)
{
    return memmem(bytes, size, name, strlen(name) + 1) != NULL;
}

static bool is_instrumented_object(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size < sizeof(Elf64_Ehdr))
        return false;
    size_t size = (size_t)status.st_size;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Elf64_Ehdr *header = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (header == MAP_FAILED)
        return false;
    bool found =
        memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_type == ET_REL &&
        (holds_name(header, size, ABI_TABLES_SECTION) || holds_name(header, size, STOCK_SYMBOL));
    munmap(header, size);
    return found;
}

/* bfd, gold, lld and mold all end a line of the trace with "reference to NAME" or "definition of
 * NAME". lld and mold also report what an archive's unused members define, as libgcov's do. */
static bool traces_instrumentation(const char *text, enum output_kind kind)
{
    return strstr(text, " " ABI_VERSION_SYMBOL "\n") ||
           strstr(text, "reference to " STOCK_SYMBOL "\n") ||
           (kind != OUTPUT_LIBRARY && strstr(text, "definition of " LIBRARY_SYMBOL "\n"));
}

static void print_without_trace(const char *text, FILE *stream)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (!memmem(text, length, " " STOCK_SYMBOL "\n", sizeof STOCK_SYMBOL + 1) &&
            !memmem(text, length, " " LIBRARY_SYMBOL "\n", sizeof LIBRARY_SYMBOL + 1))
            fwrite(text, 1, length, stream);
        text += length;
    }
}

bool stock_link(const struct collect2 *collect2, const struct arglist *words,
                const struct link_line *line)
{
    for (size_t i = 0; i < line->files.count; i++)
        if (is_instrumented_object(line->files.items[i]))
            return false;

    struct arglist traced = {0};
    arglist_add_all(&traced,
                    LIST("-y", ABI_VERSION_SYMBOL, "-y", STOCK_SYMBOL, "-y", LIBRARY_SYMBOL));
    for (size_t i = 0; i < words->count; i++)
        arglist_add(&traced, words->items[i]);
    const char *const *command = collect2_command(collect2, &traced);
    struct capture link;
    if (!command || !capture_run(command, LIST("LANGUAGE=C", lto_options_without_plugin()), &link))
        return false;
    if (!link.succeeded || traces_instrumentation(link.output, line->kind) ||
        traces_instrumentation(link.errors, line->kind))
        return false;
    print_without_trace(link.output, stdout);
    print_without_trace(link.errors, stderr);
    return true;
}
