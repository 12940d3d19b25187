/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "doctor/ownership.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "profile/profile.h"

#include <stdlib.h>
#include <string.h>

struct known_module {
    const struct module *module;
    const char *real_path;
    struct profile build;     /* Its objects, with no counts. */
    struct index stock_paths; /* Of its objects from stock GCC, to their checksums. */
    struct index copies;      /* From the name of another file, to whether it is a copy. */
};

void ownership_add(struct ownership *ownership, const struct module *module)
{
    const char *real_path = realpath(module->image->path, NULL);
    struct known_module known = {module, .real_path = real_path ? real_path : module->image->path};
    for (size_t i = 0; i < module->object_count; i++) {
        const struct table *table = &module->objects[i].table;
        if (!object_knows_compiler(table))
            continue;
        struct object object = object_of_table(table, 0);
        if (module->objects[i].counting == BY_ARCTALLY)
            profile_add_build(&known.build, &object);
        else
            index_add(&known.stock_paths, object.path_hash, table->checksum);
    }
    *APPEND(ownership->modules, ownership->count) = known;
}

static bool have_same_code(const struct image *a, const struct image *b)
{
    struct cursor x = image_read(a, image_section(a, ".text"));
    struct cursor y = image_read(b, image_section(b, ".text"));
    return cursor_left(&x) == cursor_left(&y) &&
           (!cursor_left(&x) || memcmp(x.next, y.next, cursor_left(&x)) == 0);
}

/* A file that is gone, or has the same base name, gets the benefit of the doubt. */
static bool may_be_copy(struct known_module *known, const char *path)
{
    struct index_search seen = index_search(&known->copies, index_hash_text(path));
    if (index_next(&seen))
        return seen.item;
    struct image *other = image_open(path, &(struct refusal){0});
    bool is_copy = !other || strcmp(name_base(path), name_base(known->real_path)) == 0 ||
                   have_same_code(other, known->module->image);
    if (other)
        image_let_go(other);
    index_add(&known->copies, seen.hash, is_copy);
    return is_copy;
}

static enum owner judge(struct known_module *known, const struct contents *dyn)
{
    size_t same = 0, changed = 0;
    for (size_t i = 0; i < dyn->object_count; i++) {
        const struct object *object = &dyn->objects[i];
        struct index_search stock = index_search(&known->stock_paths, object->path_hash);
        bool is_stock = index_next(&stock);
        if (is_stock ? stock.item == object->table.checksum : !!profile_find(&known->build, object))
            same++;
        else
            changed += is_stock || profile_newest(&known->build, object);
    }
    const char *ran_as = dyn->rows->identity.module;
    /* A killed run has no record of the objects from stock GCC, and a compacted file none of
     * those that were edited since. */
    size_t wanted = dyn->rows->members.size ? 1 : module_count(known->module, BY_ARCTALLY);
    bool has_same_paths = same + changed == dyn->object_count && dyn->object_count >= wanted;
    /* The name is as it was typed, so a relative one may have meant another file. */
    char *here = same + changed ? realpath(ran_as, NULL) : NULL;
    bool has_same_name = here && strcmp(here, known->real_path) == 0;
    free(here);
    if (!has_same_name && !(has_same_paths && may_be_copy(known, ran_as)))
        return OWNER_ANOTHER_PROGRAM;
    return same == dyn->object_count && same >= wanted ? OWNER_THIS_BUILD : OWNER_ANOTHER_BUILD;
}

enum owner ownership_judge(struct ownership *ownership, const struct contents *dyn)
{
    enum owner closest = OWNER_ANOTHER_PROGRAM;
    for (size_t i = 0; i < ownership->count; i++) {
        enum owner owner = judge(&ownership->modules[i], dyn);
        closest = owner > closest ? owner : closest;
    }
    return closest;
}
