/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/libraries.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "doctor/findings.h"
#include "doctor/tool.h"
#include "store/file.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What keeps a program from starting. */
struct obstacles {
    struct cases missing, too_old;
};

static struct module *add_module(struct program *program, struct image *image)
{
    for (size_t i = 0; i < program->count; i++) {
        if (file_is_same(&program->modules[i]->image->status, &image->status)) {
            image_let_go(image);
            return program->modules[i];
        }
    }
    struct module *module = module_of_image(image);
    *APPEND(program->modules, program->count) = module;
    return module;
}

static bool has_library(const struct program *program, const char *name)
{
    for (size_t i = 0; i < program->count; i++)
        if (strcmp(name_base(program->modules[i]->image->path), name) == 0)
            return true;
    return false;
}

static void add_library(struct program *program, const char *path)
{
    struct refusal refusal;
    struct image *image = image_open(path, &refusal);
    if (image)
        add_module(program, image)->is_of_system =
            fnmatch("?(/usr?(/local))/lib?(64)/*", path, FNM_EXTMATCH) == 0;
}

/* The text between two marks, or null. */
static char *text_between(const char *line, const char *before, const char *after)
{
    const char *start = strstr(line, before);
    const char *end = start ? strstr(start += strlen(before), after) : NULL;
    return end ? xasprintf("%.*s", (int)(end - start), start) : NULL;
}

/* glibc's and musl's loaders print a library as "\tNAME => PATH (0xADDRESS)", or with its path
 * alone. Each has its own words for one that is missing. */
static void read_line(struct program *program, const char *line, struct obstacles *obstacles)
{
    char *path = text_between(line, strstr(line, " => ") ? " => " : "\t", " (0x");
    char *missing = text_between(line, "\t", " => not found");
    if (!missing)
        missing = text_between(line, "Error loading shared library ", ": ");

    if (path)
        add_library(program, path);
    else if (missing && !has_library(program, missing))
        cases_add(&obstacles->missing, missing);
    else if (strstr(line, ": version `") && strstr(line, "' not found"))
        cases_add(&obstacles->too_old, strstr(line, ": ") + strlen(": "));
}

/* The first file's loader. A library names none, and then gets the doctor's own. */
static const char *loader_of(const struct program *program)
{
    const struct image *image = program->modules[0]->image;
    if (!image_section(image, ".interp"))
        image = image_open("/proc/self/exe", &(struct refusal){0});
    struct cursor name =
        image ? image_read(image, image_section(image, ".interp")) : cursor_over((struct span){0});
    return cursor_string(&name);
}

/* Null for an unknown loader, which might run the program. A loader takes $ORIGIN from
 * the path that it is given, where the kernel would have resolved an executable's links. */
static char *list_libraries(const struct program *program, const char *loader,
                            const struct image *image)
{
    char *listing = NULL;
    const char *path = image_section(image, ".interp") ? realpath(image->path, NULL) : NULL;
    if (!path)
        path = name_join(*image->path == '/' ? "" : ".", image->path);
    if (program->is_privileged) {
        unsetenv("LD_LIBRARY_PATH");
        unsetenv("LD_PRELOAD");
    }
    setenv("LD_TRACE_LOADED_OBJECTS", "1", true);
    if (fnmatch("ld-linux*", name_base(loader), 0) == 0)
        TOOL_RUN(&listing, loader, path);
    else if (fnmatch("ld-musl*", name_base(loader), 0) == 0)
        TOOL_RUN(&listing, loader, "--list", path);
    unsetenv("LD_TRACE_LOADED_OBJECTS");
    return listing;
}

static void add_needed_libraries(struct program *program, const struct image *image)
{
    struct obstacles obstacles = {0};
    const char *loader = loader_of(program);
    char *listing = NULL;
    if (*loader && access(loader, F_OK) != 0)
        cases_add(&obstacles.missing, xasprintf("the loader %s", loader));
    else
        listing = list_libraries(program, loader, image);
    for (const char *line; (line = strsep(&listing, "\n"));)
        read_line(program, line, &obstacles);

    if (obstacles.missing.count) {
        finding(PROBLEM, "the program cannot start here, for lack of a library: %s needs %s",
                image->path, cases_text(&obstacles.missing));
        remedy("load the environment modules that it was built with, or add the library's folder "
               "to LD_LIBRARY_PATH");
    }
    if (obstacles.too_old.count) {
        finding(PROBLEM, "the program cannot start here, since a library is too old: %s",
                cases_text(&obstacles.too_old));
        remedy("build it, and arctally, on the oldest system that it must run on");
    }
}

struct module *program_add(struct program *program, struct image *image)
{
    size_t known = program->count;
    struct module *module = add_module(program, image);
    if (program->count > known && image_is_native(image) && *image_dynamic_texts(image, DT_NEEDED))
        add_needed_libraries(program, image);
    return module;
}

bool program_ignores(const struct program *program, const char *path)
{
    for (size_t i = 0; i < program->ignored.count; i++) {
        char *pattern = xstrdup(program->ignored.items[i]);
        name_tidy(pattern);
        if (name_matches_tail(pattern, path, FNM_LEADING_DIR))
            return true;
    }
    return false;
}

bool program_uses_mpi(const struct program *program)
{
    for (size_t i = 0; i < program->count; i++)
        if (strncmp(name_base(program->modules[i]->image->path), "libmpi", strlen("libmpi")) == 0)
            return true;
    return false;
}
