/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/portable.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/save.h"
#include "delivery/destination.h"
#include "merging/find_gcno.h"
#include "merging/output.h"
#include "merging/summary.h"
#include "portable/collect.h"
#include "portable/file.h"
#include "profile/dpi.h"

#include <stdlib.h>
#include <string.h>

/* Operands that are loaded together. */
struct group {
    struct operands operands; /* The items are borrowed. */
    struct load load;
    struct group *joined_to; /* The group that took over its operands, or null. */
    bool has_changed;
    size_t release;
};

struct merger {
    const struct options *options;
    struct group *groups;
    size_t group_count;
    struct portable_sum *sums; /* One for each portable input, and then for each release. */
    size_t sum_count;
    struct input_stats stats;
};

static struct portable_sum *add_sum(struct merger *merger)
{
    struct portable_sum *sum = APPEND(merger->sums, merger->sum_count);
    *sum = (struct portable_sum){.scratch = heap_scratch()};
    return sum;
}

static void add_portable_input(struct merger *merger, const struct operand *operand,
                               struct span bytes)
{
    const struct exclusion *exclusion = &merger->options->exclusion;
    struct portable_sum *sum = add_sum(merger);
    struct portable_file file;
    struct fault fault = {0};
    if (!portable_open(&file, bytes) || !portable_read_all(&file, sum))
        fault_of_cursor(&fault, &file.cursor);
    else if (exclusion->functions.count || exclusion->files.count)
        fault_set(&fault, FAULT_UNUSABLE,
                  "nothing can be excluded from a portable profile; exclude it when you make that");
    if (fault.kind || !operand->weight)
        portable_sum_free(sum);
    portable_sum_scale(sum, operand->weight, 1, true);
    if (fault.kind)
        input_stats_skip(&merger->stats, operand->path, &fault);
    else
        merger->stats.files[FATE_MERGED]++;
}

/* Reads the operand if it is a portable profile. */
static bool take_portable(struct merger *merger, const struct operand *operand)
{
    struct scratch scratch = heap_scratch();
    struct input input = {.contents = operand->contents};
    struct fault fault = {0};
    bool is_portable = dpi_is_portable(operand->contents) ||
                       (!operand->is_folder && dpi_path_is_portable(operand->path) &&
                        input_read(&input, operand->path, &scratch, &fault));
    if (is_portable)
        add_portable_input(merger, operand, input.contents);
    fault_clear(&fault);
    scratch_release(&scratch);
    return is_portable;
}

static void divide_operands(struct merger *merger)
{
    const struct operands *operands = &merger->options->operands;
    size_t loose_files = SIZE_MAX;
    for (size_t i = 0; i < operands->count; i++) {
        const struct operand *operand = &operands->items[i];
        if (take_portable(merger, operand))
            continue;
        bool is_loose = !operand->is_folder && !name_ends_with(operand->path, DPI_SUFFIX);
        size_t number = is_loose && loose_files != SIZE_MAX ? loose_files : merger->group_count;
        if (number == merger->group_count)
            *APPEND(merger->groups, merger->group_count) = (struct group){0};
        if (is_loose)
            loose_files = number;
        struct operands *own = &merger->groups[number].operands;
        *APPEND(own->items, own->count) = *operand;
    }
}

static void load_group(const struct merger *merger, struct group *group)
{
    load_free(&group->load);
    group->load = output_prepare(merger->options);
    group->load.operands = &group->operands;
    if (group->operands.count)
        load_run(&group->load);
}

/* Moves a group's operands to another, which must then be loaded again. */
static void join_groups(struct group *kept, struct group *emptied)
{
    for (size_t i = 0; i < emptied->operands.count; i++)
        *APPEND(kept->operands.items, kept->operands.count) = emptied->operands.items[i];
    emptied->operands.count = 0;
    emptied->joined_to = kept;
    kept->has_changed = emptied->has_changed = true;
}

static struct group *final_group(struct group *group)
{
    while (group->joined_to)
        group = group->joined_to;
    return group;
}

/* A run counts once, even if it is there in a spool and in a .dpi that was made from that. One load
 * sees to that, so groups that share a run become one. */
static void join_groups_that_share_runs(struct merger *merger)
{
    struct scratch scratch = heap_scratch();
    struct index group_by_run = {0};
    for (size_t i = 0; i < merger->group_count; i++) {
        const struct profile *profile = &merger->groups[i].load.profile;
        struct run_list runs = rows_list_runs(profile->rows, profile->row_count, &scratch);
        for (size_t run = 0; run < runs.count; run++) {
            struct index_search search = index_search(&group_by_run, runs.items[run].id);
            if (!index_next(&search)) {
                index_add(&group_by_run, runs.items[run].id, i);
                continue;
            }
            struct group *earlier = final_group(&merger->groups[search.item]);
            struct group *own = final_group(&merger->groups[i]);
            if (earlier != own)
                join_groups(earlier, own);
        }
    }
    index_free(&group_by_run);
    scratch_release(&scratch);
    for (size_t i = 0; i < merger->group_count; i++)
        if (merger->groups[i].has_changed)
            load_group(merger, &merger->groups[i]);
}

/* Two groups may be parts of one build, or two builds of the same sources, perhaps in different
 * checkouts. They are taken for two builds if most of their sources have the same names. */
static size_t find_releases(struct merger *merger)
{
    struct index *releases = xcalloc(merger->group_count, sizeof *releases);
    size_t release_count = 0;
    for (struct group *group = merger->groups; group < merger->groups + merger->group_count;
         group++) {
        size_t count = group->load.profile.object_count;
        uint64_t *names = xcalloc(count, sizeof *names);
        for (size_t i = 0; i < count; i++)
            names[i] =
                merger->group_count > 1 ? portable_source_hash(&group->load.profile.objects[i]) : 0;
        for (;; group->release++) {
            const struct index *release = &releases[group->release];
            size_t common = 0;
            for (size_t i = 0; i < count; i++)
                common += index_has(release, names[i]);
            if (2 * common <= (count < release->count ? count : release->count))
                break;
        }
        for (size_t i = 0; i < count && merger->group_count > 1; i++)
            index_add(&releases[group->release], names[i], 0);
        if (group->release >= release_count)
            release_count = group->release + 1;
        free(names);
    }
    for (size_t i = 0; i < release_count; i++)
        index_free(&releases[i]);
    free(releases);
    return release_count;
}

static struct span find_among_operands(const struct object *object, const void *operands,
                                       struct scratch *scratch)
{
    return find_gcno(object, operands, scratch);
}

static void collect_releases(struct merger *merger)
{
    size_t release_count = find_releases(merger), *ends = xcalloc(release_count, sizeof *ends);
    struct profile all = {0}; /* Only a list of borrowed objects, in the order of releases. */
    for (size_t release = 0; release < release_count; release++) {
        for (size_t i = 0; i < merger->group_count; i++) {
            const struct group *group = &merger->groups[i];
            for (size_t j = 0; group->release == release && j < group->load.profile.object_count;
                 j++)
                *APPEND(all.objects, all.object_count) = group->load.profile.objects[j];
        }
        ends[release] = all.object_count;
    }
    exclude(&all, &merger->options->exclusion, &merger->options->operands);

    for (size_t release = 0, start = 0; all.objects && release < release_count;
         start = ends[release++]) {
        const struct gcno_finder finder = {find_among_operands, &merger->options->operands};
        const struct object *nameless;
        size_t left_out = portable_collect(add_sum(merger), all.objects + start,
                                           ends[release] - start, &finder, &nameless);
        if (left_out)
            diag_warning("%s: left out (%zu in all), since neither it nor a .gcno of the same "
                         "compilation names its functions; train with 'arctally gcc "
                         "-fprofile-generate'",
                         nameless->table.gcda_path, left_out);
    }
    free(all.objects);
    free(ends);
}

static void scale_sum(const struct options *options, struct portable_sum *sum)
{
    struct ratio ratio = options->scale;
    if (options->normalise)
        ratio = (struct ratio){.numerator = options->normalise};
    for (size_t i = 0; options->normalise && i < sum->function_count; i++)
        for (uint32_t arc = 0; arc < sum->functions[i].graph.arc_count; arc++)
            if (sum->functions[i].counts[arc] > ratio.denominator)
                ratio.denominator = sum->functions[i].counts[arc];
    if (ratio.denominator)
        portable_sum_scale(sum, ratio.numerator, ratio.denominator, false);
}

static bool write_sum(const struct options *options, struct portable_sum *sum)
{
    struct writer bytes = {.scratch = &sum->scratch};
    if (!sum->function_count) {
        diag_error("%s: not written, since no input names a function", options->output);
        return false;
    }
    if (!portable_write(&bytes, sum)) {
        diag_error("%s: a portable profile has at most 4 GiB; make one for each program",
                   options->output);
        return false;
    }
    if (options->dry_run)
        return true;
    struct folder_set folders = {0};
    folder_set_add(&folders, options->output);
    bool done =
        destination_written(options->output, save_file(options->output, writer_span(&bytes))) &&
        folder_set_sync(&folders);
    folder_set_free(&folders);
    return done;
}

static int finish(struct merger *merger)
{
    const struct options *options = merger->options;
    struct portable_sum total = {.scratch = heap_scratch()};
    for (size_t i = 0; i < merger->group_count; i++)
        input_stats_add(&merger->stats, &merger->groups[i].load.stats);
    bool done = input_stats_report(&merger->stats, &options->policy) &&
                output_check(options, &(struct load){.stats = merger->stats});
    if (done) {
        collect_releases(merger);
        for (size_t i = 0; i < merger->sum_count; i++)
            portable_sum_add(&total, &merger->sums[i]);
        portable_sum_settle(&total);
        scale_sum(options, &total);
        done = write_sum(options, &total);
    }
    int status = summary_close(
        options, &(struct summary){&merger->stats, done, .objects = total.unit_count});
    portable_sum_free(&total);
    for (size_t i = 0; i < merger->sum_count; i++)
        portable_sum_free(&merger->sums[i]);
    free(merger->sums);
    input_stats_free(&merger->stats);
    return status;
}

int portable_merge(const struct options *options)
{
    struct merger merger = {.options = options};
    divide_operands(&merger);
    for (size_t i = 0; i < merger.group_count; i++)
        load_group(&merger, &merger.groups[i]);
    if (merger.group_count > 1)
        join_groups_that_share_runs(&merger);
    int status = finish(&merger);
    for (size_t i = 0; i < merger.group_count; i++) {
        load_free(&merger.groups[i].load);
        free(merger.groups[i].operands.items);
    }
    free(merger.groups);
    return status;
}

int portable_merge_loaded(const struct options *options, struct load *load)
{
    struct group group = {.load = *load};
    struct merger merger = {.options = options, .groups = &group, .group_count = 1};
    int status = finish(&merger);
    *load = group.load;
    return status;
}
