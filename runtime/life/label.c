/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "runtime/life/label.h"

#include "base/pages.h"
#include "runtime/life/module.h"
#include "runtime/life/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char VARIABLE[] = "ARCTALLY_LABEL=";

enum { NAME_SIZE = sizeof VARIABLE - 1, ENTRY_SIZE = NAME_SIZE + IDENTITY_LONGEST_LABEL + 1 };

static bool starts_with(const char *text, const char *start, size_t size)
{
    while (size && *text == *start)
        text++, start++, size--;
    return !size;
}

/* Programs that this one starts take their label from its environment, by whatever call they are
 * started. setenv is not for signal handlers, so this does the same by hand: with one store, since
 * other threads may be reading, and in memory that outlives any module. */
static bool export_label(struct process_labels *labels)
{
    if (!labels->entries && !(labels->entries = pages_get(2 * ENTRY_SIZE)))
        return false;
    labels->entry_in_use ^= 1;
    char *entry = labels->entries + labels->entry_in_use * ENTRY_SIZE, **list = environ;
    memcpy(entry, VARIABLE, NAME_SIZE);
    memcpy(entry + NAME_SIZE, labels->now, strlen(labels->now) + 1);

    size_t count = 0;
    for (; list && list[count]; count++) {
        if (starts_with(list[count], VARIABLE, NAME_SIZE)) {
            __atomic_store_n(&list[count], entry, __ATOMIC_RELEASE);
            return true;
        }
    }
    char **longer = pages_get((count + 2) * sizeof *longer);
    if (!longer)
        return false;
    for (size_t i = 0; i < count; i++)
        longer[i] = list[i];
    longer[count] = entry;
    __atomic_store_n(&environ, longer, __ATOMIC_RELEASE);
    return true;
}

static void label_members(void *argument)
{
    struct registry *registry = this_module.member.registry;
    struct process_labels *labels = &registry->labels;
    const char *name = *(const char **)argument;
    if (!registry->has_labels) {
        memcpy(labels->own, this_module.run.settings.label, sizeof labels->own);
        memcpy(labels->now, labels->own, sizeof labels->now);
        registry->has_labels = true;
    }
    if (name && strlen(name) > IDENTITY_LONGEST_LABEL) {
        log_warning(0, "a name given to arctally_label is ignored; shorten it to %d bytes",
                    IDENTITY_LONGEST_LABEL);
        name = NULL;
    }
    name = name && *name ? name : labels->own;
    size_t size = strlen(name) + 1;
    if (starts_with(labels->now, name, size))
        return;
    memcpy(labels->now, name, size);
    if (!export_label(labels))
        log_warning(ENOMEM, "cannot hand the label %s on to child processes: %m", labels->now);
    for (const struct member *each = registry->members; each; each = each->next)
        each->calls->relabel();
}

void process_label(const char *name)
{
    process_exclusively(label_members, &name);
}
