/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/output.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/progress.h"
#include "cli/save.h"
#include "delivery/destination.h"
#include "format/dyn.h"
#include "merging/summary.h"
#include "merging/tree.h"
#include "print/text.h"
#include "profile/dpi.h"
#include "profile/scale.h"

#include <stdlib.h>
#include <unistd.h>

struct load output_prepare(const struct options *options)
{
    static const char *const only_dyn[] = {DYN_SUFFIX, NULL};
    return (struct load){
        .policy = &options->policy,
        .operands = &options->operands,
        .suffixes = options->as_profmerge ? only_dyn : NULL,
        .output = options->output,
        .show_progress = !options->quiet && !options->verbose && progress_is_possible(),
        .verbose = options->verbose,
    };
}

static void scale(const struct options *options, struct profile *profile)
{
    struct ratio ratio = options->scale;
    if (options->normalise)
        ratio = (struct ratio){.numerator = options->normalise};
    for (size_t i = 0; options->normalise && i < profile->object_count; i++) {
        int64_t largest = tally_largest_arc(&profile->objects[i].tally);
        ratio.denominator = largest > ratio.denominator ? largest : ratio.denominator;
    }
    struct scratch scratch = heap_scratch();
    for (size_t i = 0; ratio.denominator && i < profile->object_count; i++)
        scale_by_ratio(&profile->objects[i], ratio, &scratch);
    scratch_release(&scratch);
}

/* A skipped input stays on the disk, even if it is also the output. */
static bool spares_skipped(const char *path, const struct index *skipped)
{
    struct stat status;
    if (!skipped->count || stat(path, &status) != 0)
        return true;
    for (struct index_search at = index_search(skipped, status.st_ino); index_next(&at);) {
        if (at.item == status.st_dev) {
            diag_error("%s: this input was skipped, so it is not overwritten; remove it, or choose "
                       "another output",
                       path);
            return false;
        }
    }
    return true;
}

bool output_check(const struct options *options, const struct load *load)
{
    struct index skipped = {0};
    struct stat status;
    for (size_t i = 0; i < load->stats.files[FATE_SKIPPED]; i++)
        if (stat(load->stats.skipped[i].path, &status) == 0)
            index_add(&skipped, status.st_ino, status.st_dev);

    const char *output = options->output;
    char *root = destination_resolve(output);
    bool fit = !options->output_is_dpi ||
               (spares_skipped(output, &skipped) &&
                destination_is_clear(destination_find_obstacle(output, INPUT_DPI, NULL)));
    for (size_t i = 0; fit && !options->output_is_dpi && i < load->profile.object_count; i++) {
        char *path = tree_path(output, &load->profile.objects[i]);
        fit = spares_skipped(path, &skipped) &&
              destination_is_clear(destination_find_obstacle(path, INPUT_GCDA, root));
        free(path);
    }
    free(root);
    index_free(&skipped);
    return fit;
}

static bool write_dpi(const char *path, const struct profile *profile)
{
    struct folder_set folders = {0};
    folder_set_add(&folders, path);
    struct memory_file file;
    memory_file_open(&file);
    dpi_write(file.out, profile);
    bool done =
        destination_written(path, memory_file_save(&file, path)) && folder_set_sync(&folders);
    folder_set_free(&folders);
    return done;
}

static void dump(const char *name, const struct profile *profile)
{
    struct text_style style = {.contents = true, .escape = isatty(STDOUT_FILENO)};
    for (size_t i = 0; i < profile->row_count; i++)
        text_row(name, &profile->rows[i]);
    for (size_t i = 0; i < profile->object_count; i++)
        text_object(name, &profile->objects[i], &style);
    fflush(stdout);
}

int output_finish(const struct options *options, struct load *load)
{
    struct profile *profile = &load->profile;
    bool done = input_stats_report(&load->stats, &options->policy) && output_check(options, load);
    if (done) {
        exclude(profile, &options->exclusion, &options->operands);
        scale(options, profile);
    }
    if (done && !options->dry_run)
        done = options->output_is_dpi ? write_dpi(options->output, profile)
                                      : tree_write(options, profile);
    if (done && options->dump)
        dump(options->output, profile);
    return summary_close(options,
                         &(struct summary){&load->stats, done, .objects = profile->object_count});
}
