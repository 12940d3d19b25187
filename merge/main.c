/* SPDX-License-Identifier: GPL-3.0-or-later */
/* arctally-merge: sums profiles, into the .gcda files that they name or into a new profile. */
#include "cli/memory.h"
#include "merge/compact.h"
#include "merging/command_line.h"
#include "merging/inplace.h"
#include "merging/keep_labels.h"
#include "merging/output.h"
#include "merging/portable.h"
#include "profile/scattered_spools.h"

static const char EXAMPLES[] = "  arctally-merge spool\n"
                               "  arctally-merge --portable -o app.dpi .\n"
                               "  arctally-merge --compact spool\n"
                               "  arctally-merge --skip-corrupt -o all.dpi spool old.dpi\n";

static int merge_to_output(const struct options *options)
{
    struct load load = output_prepare(options);
    load_run(&load);
    struct scratch labels = heap_scratch();
    int status =
        keep_labels(options, &load, &labels) ? output_finish(options, &load) : STATUS_FAILED;
    scratch_release(&labels);
    load_free(&load);
    return status;
}

static int merge(const struct options *options)
{
    if (options->compact)
        return compact(options);
    warn_of_scattered_spools(&options->operands);
    if (options->portable)
        return portable_merge(options);
    return options->output ? merge_to_output(options) : inplace_merge(options);
}

int main(int argc, char **argv)
{
    struct options options = {.examples = EXAMPLES};
    int status = options_parse(&options, argc, argv);
    if (status == OPTIONS_GO_ON)
        status = merge(&options);
    options_free(&options);
    return diag_finish(status);
}
