/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/tests/choice.h"

#include "cli/memory.h"

#include <stdlib.h>
#include <string.h>

static struct numbers outer_labels(void *context, size_t label)
{
    return ((const struct label_map *)context)->labels[label].outer;
}

struct choice choice_start(const struct reach *reach)
{
    size_t count = reach->map->label_count;
    return (struct choice){
        reach,
        .is_chosen = xcalloc(count, sizeof(bool)),
        .is_changed = xcalloc(reach->function_count, sizeof(bool)),
        .last_reason = xcalloc(count, sizeof(size_t)),
        .inner = lists_invert(outer_labels, (void *)reach->map, count, count),
    };
}

bool choice_has_shared_processes(const struct choice *choice)
{
    return choice->inner.starts[choice->reach->map->label_count] > 0;
}

/* Returns whether it is new to this reason. */
static bool add_one(struct choice *choice, uint32_t label)
{
    if (!reach_is_test(choice->reach, label) || choice->last_reason[label] > choice->reason_count)
        return false;
    choice->last_reason[label] = choice->reason_count + 1;
    choice->is_chosen[label] = true;
    choice->added++;
    return true;
}

void choice_add_test(struct choice *choice, uint32_t label)
{
    struct numbers waiting = {0};
    for (bool is_new = add_one(choice, label); is_new; label = waiting.items[--waiting.count]) {
        struct numbers inner = list_at(&choice->inner, label);
        for (size_t i = 0; i < inner.count; i++)
            if (add_one(choice, inner.items[i]))
                *APPEND(waiting.items, waiting.count) = inner.items[i];
        if (!waiting.count)
            break;
    }
    free(waiting.items);
}

void choice_add_path(struct choice *choice, uint32_t path)
{
    const struct reach *reach = choice->reach;
    const struct map_path *taken = &reach->map->paths[path];
    choice->is_changed[reach->objects[taken->object].first_function + taken->function] = true;
    struct numbers labels = list_at(&reach->labels_of_path, path);
    for (size_t i = 0; i < labels.count; i++) {
        if (*reach->map->labels[labels.items[i]].name)
            choice_add_test(choice, labels.items[i]);
        else
            numbers_add(&choice->outside, taken->object);
    }
}

void choice_add_function(struct choice *choice, uint32_t function)
{
    const struct reached_function *reached = &choice->reach->functions[function];
    for (uint32_t i = 0; i < reached->path_count; i++)
        choice_add_path(choice, reached->first_path + i);
}

static bool has_marked(struct numbers numbers, const bool *marks)
{
    for (size_t i = 0; i < numbers.count; i++)
        if (marks[numbers.items[i]])
            return true;
    return false;
}

/* A program that ran under no label at all may have made any test's input. The empty label, if
 * there is one, comes first. */
static bool has_unlabelled_program(const struct reach *reach)
{
    const struct label_map *map = reach->map;
    bool *is_tested = xcalloc(map->module_count, sizeof *is_tested), has_one = false;
    for (size_t label = 0; label < map->label_count; label++)
        for (size_t i = 0; reach_is_test(reach, label) && i < map->labels[label].modules.count; i++)
            is_tested[map->labels[label].modules.items[i]] = true;
    for (size_t i = 0; !*map->labels->name && i < map->labels->modules.count; i++)
        has_one |= !is_tested[map->labels->modules.items[i]];
    free(is_tested);
    return has_one;
}

void choice_widen(struct choice *choice, const struct numbers *objects)
{
    const struct label_map *map = choice->reach->map;
    bool *is_given = xcalloc(map->object_count, sizeof *is_given);
    bool *holds_one = xcalloc(map->module_count, sizeof *holds_one);
    for (size_t i = 0; objects && i < objects->count; i++)
        is_given[objects->items[i]] = true;
    for (size_t i = 0; i < map->module_count; i++)
        holds_one[i] = has_marked(map->modules[i].objects, is_given);
    bool takes_all =
        !objects || (!*map->labels->name && has_marked(map->labels->modules, holds_one) &&
                     has_unlabelled_program(choice->reach));
    for (uint32_t label = 0; label < map->label_count; label++)
        if (takes_all || has_marked(map->labels[label].modules, holds_one))
            choice_add_test(choice, label);
    choice->is_wide = choice->is_widened = true;
    free(holds_one);
    free(is_given);
}

void choice_explain(struct choice *choice, const char *file, uint32_t line, const char *why)
{
    if (choice->outside.count && !choice->is_wide) {
        choice_widen(choice, &choice->outside);
        why = "this code also ran outside any label, where it may prepare what tests use";
    }
    *APPEND(choice->reasons, choice->reason_count) =
        (struct reason){xstrdup(file), line, choice->added, !choice->is_wide, xstrdup(why)};
    choice->added = choice->outside.count = 0;
    choice->is_wide = false;
}

void choice_free(struct choice *choice)
{
    for (size_t i = 0; i < choice->reason_count; i++) {
        free(choice->reasons[i].file);
        free(choice->reasons[i].why);
    }
    free(choice->reasons);
    free(choice->is_chosen);
    free(choice->is_changed);
    free(choice->last_reason);
    free(choice->outside.items);
    lists_free(&choice->inner);
}
