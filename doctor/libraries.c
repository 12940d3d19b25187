/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/libraries.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "doctor/findings.h"
#include "doctor/tool.h"
#include "store/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How a module came to be loaded. */
struct load_step {
    struct module *module;
    const char *name; /* As it was asked for. */
    const struct load_step *parent;
};

static struct load_step **steps;
static size_t step_count;

static struct image *try_file(const char *path, const struct image *user)
{
    struct refusal refusal;
    struct image *image = access(path, F_OK) == 0 ? image_open(path, &refusal) : NULL;
    if (image && image->header.e_machine != user->header.e_machine) {
        image_let_go(image);
        return NULL;
    }
    return image;
}

static const char *with_origin(const char *folder, const struct image *owner)
{
    static const char *const forms[] = {"$ORIGIN", "${ORIGIN}"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (strncmp(folder, forms[i], strlen(forms[i])) != 0)
            continue;
        bool is_executable = image_section(owner, ".interp") != NULL;
        const char *real = is_executable ? realpath(owner->path, NULL) : NULL;
        return xasprintf("%s%s", name_folder(real ? real : owner->path), folder + strlen(forms[i]));
    }
    return *folder ? folder : ".";
}

static struct image *search(const char *folders, const char *name, const struct image *owner)
{
    struct image *image = NULL;
    char *list = folders && *folders ? xstrdup(folders) : NULL;
    for (const char *folder; !image && (folder = strsep(&list, ":;"));)
        image = try_file(name_join(with_origin(folder, owner), name), owner);
    return image;
}

/* Its lines read "\tNAME (FLAGS) => PATH". */
static struct image *search_cache(const char *name, const struct image *user)
{
    static char *listing;
    if (!listing)
        TOOL_RUN(&listing, "/sbin/ldconfig", "-p");
    struct image *image = NULL;
    const char *key = xasprintf("\t%s (", name);
    for (const char *next = listing;
         !image && (next = strstr(next, key)) && (next = strstr(next, "=> "));) {
        next += strlen("=> ");
        image = try_file(xasprintf("%.*s", (int)strcspn(next, "\n"), next), user);
    }
    return image;
}

static struct image *search_own_folders(const struct program *program, const char *name,
                                        const struct load_step *user)
{
    const struct image *owner = user->module->image;
    if (strchr(name, '/'))
        return try_file(with_origin(name, owner), owner);
    const char *run_path = *image_dynamic_texts(owner, DT_RUNPATH);
    struct image *image = NULL;
    for (const struct load_step *step = user; !run_path && !image && step; step = step->parent)
        image =
            search(*image_dynamic_texts(step->module->image, DT_RPATH), name, step->module->image);
    if (!image && !program->is_privileged)
        image = search(getenv("LD_LIBRARY_PATH"), name, program->modules[0]->image);
    return image ? image : search(run_path, name, owner);
}

static const char *interpreter_of(const struct image *image)
{
    struct cursor cursor = image_read(image, image_section(image, ".interp"));
    return cursor_string(&cursor);
}

/* musl's loader is its libc too. */
static struct image *search_system(const struct program *program, const char *name,
                                   const struct image *user)
{
    const char *interpreter = interpreter_of(program->modules[0]->image);
    if (strcmp(name, name_base(interpreter)) == 0 ||
        (strstr(interpreter, "ld-musl") && strncmp(name, "libc.", strlen("libc.")) == 0))
        return try_file(interpreter, user);
    struct image *image = search_cache(name, user);
    return image ? image : search("/lib64:/usr/lib64:/lib:/usr/lib", name, user);
}

static struct module *loaded_as(const char *name)
{
    for (size_t i = 0; i < step_count; i++)
        if (strcmp(steps[i]->name, name) == 0)
            return steps[i]->module;
    return NULL;
}

static struct module *load(struct program *program, struct image *image, const char *name,
                           const struct load_step *parent)
{
    for (size_t i = 0; i < program->count; i++) {
        if (file_is_same(&program->modules[i]->image->status, &image->status)) {
            image_let_go(image);
            return program->modules[i];
        }
    }
    struct load_step *step = xcalloc(1, sizeof *step);
    *step = (struct load_step){module_of_image(image), name, parent};
    *APPEND(steps, step_count) = step;
    *APPEND(program->modules, program->count) = step->module;
    return step->module;
}

static void load_needed(struct program *program, const struct load_step *user,
                        struct cases *missing)
{
    const struct image *owner = user->module->image;
    for (const char **name = image_dynamic_texts(owner, DT_NEEDED); *name; name++) {
        if (loaded_as(*name))
            continue;
        struct image *own = search_own_folders(program, *name, user);
        struct image *image = own ? own : search_system(program, *name, owner);
        if (image)
            load(program, image, *name, user)->is_of_system = !own;
        else
            cases_add(missing, xasprintf("%s needs %s", owner->path, *name));
    }
}

/* The loader lets a library pass that has no versions at all. */
static bool defines_version(const struct image *image, const char *version)
{
    const struct section *section = image_section_of_type(image, SHT_GNU_verdef);
    if (!section)
        return true;
    Elf_Data *data = elf_getdata(section->handle, NULL);
    GElf_Verdef definition = {.vd_next = 1};
    GElf_Verdaux name;
    for (size_t at = 0; definition.vd_next && at < section->header.sh_size &&
                        gelf_getverdef(data, (int)at, &definition);
         at += definition.vd_next)
        if (gelf_getverdaux(data, (int)(at + definition.vd_aux), &name) &&
            strcmp(image_name(image, section, name.vda_name), version) == 0)
            return true;
    return false;
}

static void check_versions(const struct image *image, struct cases *too_old)
{
    const struct section *section = image_section_of_type(image, SHT_GNU_verneed);
    Elf_Data *data = section ? elf_getdata(section->handle, NULL) : NULL;
    size_t size = data ? data->d_size : 0;
    GElf_Verneed need = {.vn_next = 1};
    for (size_t at = 0; need.vn_next && at < size && gelf_getverneed(data, (int)at, &need);
         at += need.vn_next) {
        const struct module *library = loaded_as(image_name(image, section, need.vn_file));
        GElf_Vernaux version = {.vna_next = 1};
        for (size_t next = at + need.vn_aux; library && version.vna_next && next < size &&
                                             gelf_getvernaux(data, (int)next, &version);
             next += version.vna_next) {
            const char *name = image_name(image, section, version.vna_name);
            if (!(version.vna_flags & VER_FLG_WEAK) && !defines_version(library->image, name))
                cases_add(too_old, xasprintf("%s needs version %s, which %s lacks", image->path,
                                             name, library->image->path));
        }
    }
}

static void load_all_needed(struct program *program, size_t first)
{
    struct cases missing = {0}, too_old = {0};
    const struct image *image = steps[first]->module->image;
    const char *interpreter = interpreter_of(image);
    if (*interpreter && access(interpreter, F_OK) != 0)
        cases_add(&missing, xasprintf("%s needs the loader %s", image->path, interpreter));
    for (size_t i = first; i < step_count; i++)
        load_needed(program, steps[i], &missing);
    for (size_t i = first; i < step_count; i++)
        check_versions(steps[i]->module->image, &too_old);

    if (missing.count) {
        finding(PROBLEM, "the program cannot start here, for lack of a library: %s",
                cases_text(&missing));
        remedy("load the environment modules that it was built with, or add the library's folder "
               "to LD_LIBRARY_PATH");
    }
    if (too_old.count) {
        finding(PROBLEM, "the program cannot start here, since a library is too old: %s",
                cases_text(&too_old));
        remedy("build it, and arctally, on the oldest system that it must run on");
    }
}

struct module *program_add(struct program *program, struct image *image)
{
    size_t first = step_count;
    const char *soname = *image_dynamic_texts(image, DT_SONAME);
    struct module *module =
        load(program, image, soname ? soname : image->path, first ? steps[0] : NULL);
    if (step_count > first && image_is_native(image))
        load_all_needed(program, first);
    return module;
}

bool program_uses_mpi(const struct program *program)
{
    for (size_t i = 0; i < program->count; i++)
        if (strncmp(name_base(program->modules[i]->image->path), "libmpi", strlen("libmpi")) == 0)
            return true;
    return false;
}
