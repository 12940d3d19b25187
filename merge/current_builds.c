/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/current_builds.h"

#include "cli/memory.h"
#include "delivery/gcda_file.h"
#include "delivery/gcno_match.h"
#include "store/path.h"

#include <errno.h>
#include <unistd.h>

/* A path that no merge could use stays as it is. */
static struct object renamed(const struct current_builds *builds, const struct object *object,
                             struct scratch *scratch)
{
    struct object copy = *object;
    struct fault fault = {0};
    if (builds->renaming->remap_count || builds->renaming->strip)
        renaming_apply(builds->renaming, &copy, &(bool){false}, scratch, &fault);
    fault_clear(&fault);
    return copy;
}

void current_builds_add(struct current_builds *builds, const struct object *object,
                        struct scratch *scratch)
{
    struct object named = renamed(builds, object, scratch);
    profile_add_build(&builds->all, &named);
}

/* The objects from `first` up to `end` have one path. */
static void judge_path(struct current_builds *builds, size_t first, size_t end,
                       struct scratch *scratch)
{
    const struct object *objects = builds->all.objects;
    const char *path = objects[first].table.gcda_path;
    struct gcno_summary gcno = gcno_summary_read(gcno_path_for(path, scratch), scratch);
    struct gcda_file gcda;
    gcda_file_peek(&gcda, path, scratch);
    const struct object *newest = gcda.is_whole ? gcno_newer_of(&gcno, NULL, &gcda.stored) : NULL;
    for (size_t i = first; i < end; i++)
        newest = gcno_newer_of(&gcno, newest, &objects[i]);

    const char *folder = PATH_JOIN(scratch, path_folder(scratch, path), ".");
    bool has_no_folder = access(folder, F_OK) != 0 && errno == ENOENT;
    for (size_t i = first; i < end; i++) {
        if (!newest || !object_same_build(&objects[i], newest))
            index_add(&builds->replaced, i, 0);
        if (has_no_folder)
            index_add(&builds->without_folder, i, 0);
    }
    gcno_summary_free(&gcno);
}

void current_builds_settle(struct current_builds *builds)
{
    struct scratch scratch = heap_scratch();
    const struct profile *all = &builds->all;
    profile_settle(&builds->all);
    for (size_t first = 0, end = 0; first < all->object_count; first = end) {
        while (end < all->object_count &&
               object_compare_paths(&all->objects[first], &all->objects[end]) == 0)
            end++;
        judge_path(builds, first, end, &scratch);
        scratch_rewind(&scratch, (struct scratch_mark){0});
    }
    scratch_release(&scratch);
}

enum standing current_builds_judge(const struct current_builds *builds, const struct object *object,
                                   struct scratch *scratch)
{
    struct object named = renamed(builds, object, scratch);
    const struct object *known = profile_find(&builds->all, &named);
    if (!known)
        return BUILD_IS_CURRENT;
    size_t number = (size_t)(known - builds->all.objects);
    return index_has(&builds->replaced, number)         ? BUILD_IS_REPLACED
           : index_has(&builds->without_folder, number) ? BUILD_HAS_NO_FOLDER
                                                        : BUILD_IS_CURRENT;
}

void current_builds_free(struct current_builds *builds)
{
    profile_free(&builds->all);
    index_free(&builds->replaced);
    index_free(&builds->without_folder);
}
