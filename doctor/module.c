/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/module.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "format/abi.h"
#include "format/dialect.h"
#include "format/gcov_info.h"
#include "notes/notes.h"

#include <stdlib.h>
#include <string.h>

char *source_path(const char *folder, const char *name)
{
    char *path = folder && *folder && *name != '/' ? name_join(folder, name) : xstrdup(name);
    name_resolve(path);
    return path;
}

static void list_sources(struct instrumented *object)
{
    struct scratch scratch = heap_scratch();
    struct notebook notebook;
    if (notebook_read(&object->table, &notebook, &scratch)) {
        bool *is_listed = SCRATCH_ARRAY(&scratch, bool, notebook.strings.count);
        for (struct table_walk walk = table_walk(&object->table); table_next(&walk);) {
            struct notes notes;
            if (!notes_read(&notebook, &walk.function, UINT32_MAX, &notes, &scratch) ||
                is_listed[notes.file])
                continue;
            is_listed[notes.file] = true;
            char *path = source_path(object->table.directory, notebook.strings.text[notes.file]);
            words_add(&object->sources, path);
            free(path);
        }
    }
    scratch_release(&scratch);
}

static void find_own_objects(struct module *module)
{
    const struct section *section = image_section(module->image, ABI_OBJECTS_SECTION);
    struct cursor entries = image_read(module->image, section);
    while (cursor_left(&entries) >= sizeof(struct abi_object)) {
        cursor_u64(&entries);
        uint64_t field = section->header.sh_addr + cursor_offset(&entries);
        int64_t distance = (int32_t)cursor_u32(&entries);
        struct cursor rest = image_read_at(module->image, field + (uint64_t)distance);
        struct cursor cursor = cursor_part(&rest, cursor_u32(&entries));
        struct instrumented object = {.counting = BY_ARCTALLY};
        if (table_read(&cursor, &object.table) && table_check(&cursor, &object.table)) {
            list_sources(&object);
            *APPEND(module->objects, module->object_count) = object;
        } else {
            module->unreadable_count++;
        }
    }
}

static void try_stock_object(struct module *module, uint64_t address, uint32_t version)
{
    const struct image *image = module->image;
    uint64_t name = image_pointer_at(image, address + offsetof(struct gcov_info, gcda_path));
    struct cursor text = image_read_at(image, name);
    struct cursor rest = image_read_at(image, address + offsetof(struct gcov_info, stamp));
    struct table table = {
        .gcov_version = version, .gcda_path = cursor_string(&text), .directory = ""};
    table.stamp = cursor_u32(&rest);
    table.checksum = cursor_u32(&rest);
    if (name_ends_with(table.gcda_path, ".gcda"))
        *APPEND(module->objects, module->object_count) =
            (struct instrumented){.counting = BY_LIBGCOV, .table = table};
}

/* Only a constructor leads to a gcov_info, so they are found by their looks: a version of GCC, such
 * as "B22*", and the name of a .gcda. */
static void find_stock_objects(struct module *module)
{
    const struct section *section = image_section(module->image, ".data");
    struct cursor data = image_read(module->image, section);
    while (cursor_left(&data) >= sizeof(struct gcov_info)) {
        uint64_t address = section->header.sh_addr + cursor_offset(&data);
        uint32_t version = cursor_u32(&data), padding = cursor_u32(&data);
        char text[VERSION_TEXT_SIZE];
        if (!padding && version >> 24 &&
            strspn(gcov_version_text(version, text) + 1, "0123456789") == 2)
            try_stock_object(module, address, version);
    }
}

static const char *find_directory(const struct image *image)
{
    struct cursor text = image_read(image, image_section(image, ABI_DIRECTORY_SECTION));
    return cursor_left(&text) ? cursor_string(&text) : NULL;
}

struct module *module_of_image(struct image *image)
{
    struct module *module = xcalloc(1, sizeof *module);
    module->image = image;
    find_own_objects(module);
    find_stock_objects(module);
    if (image_section(image, ABI_UNITS_SECTION) || image_section(image, ".note.arctally")) {
        module->runtime = BY_ARCTALLY;
        module->directory = find_directory(image);
    } else if (module->object_count) {
        module->runtime = BY_LIBGCOV;
    }
    return module;
}

size_t module_count(const struct module *module, enum counting counting)
{
    size_t count = 0;
    for (size_t i = 0; i < module->object_count; i++)
        count += module->objects[i].counting == counting;
    return count;
}

const char *counting_name(enum counting counting)
{
    static const char *const names[] = {
        [BY_NOBODY] = "none", [BY_LIBGCOV] = "libgcov", [BY_ARCTALLY] = "arctally"};
    return names[counting];
}
