/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merge/profmerge.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "profile/dpi.h"

#include <stdlib.h>
#include <string.h>

/* Those from PROF_DIR on take a value. */
enum spelling {
    ADD,
    DUMP,
    VERBOSE,
    NOLOGO,
    PROF_DIR,
    PROF_DPI,
    SRC_OLD,
    SRC_NEW,
    EXCLUDE_FUNCS,
    EXCLUDE_FILES,
    SPELLINGS
};

static const char *const NAMES[SPELLINGS] = {
    [ADD] = "-a",
    [DUMP] = "-dump",
    [VERBOSE] = "-verbose",
    [NOLOGO] = "-nologo",
    [PROF_DIR] = "-prof_dir",
    [PROF_DPI] = "-prof_dpi",
    [SRC_OLD] = "-src_old",
    [SRC_NEW] = "-src_new",
    [EXCLUDE_FUNCS] = "-exclude_funcs",
    [EXCLUDE_FILES] = "-exclude_files",
};

static void apply(struct profmerge *profmerge, struct options *options, enum spelling spelling,
                  const char *value)
{
    options->dump |= spelling == DUMP;
    options->verbose |= spelling == VERBOSE;
    if (spelling == PROF_DIR)
        profmerge->folder = value;
    if (spelling == PROF_DPI) {
        free(options->output);
        options->output = xstrdup(value);
        options->output_is_dpi = true;
    }
    if (spelling == SRC_OLD)
        profmerge->old_source = value;
    if (spelling == SRC_NEW)
        profmerge->new_source = value;
    if (spelling == EXCLUDE_FUNCS)
        words_add_list(&options->exclusion.functions, value);
    if (spelling == EXCLUDE_FILES)
        words_add_list(&options->exclusion.files, value);

    if (profmerge->old_source && profmerge->new_source) {
        renaming_add(&options->policy.renaming, profmerge->old_source, profmerge->new_source);
        profmerge->old_source = profmerge->new_source = NULL;
    }
}

enum profmerge_result profmerge_parse(struct profmerge *profmerge, struct options *options,
                                      char **argv, int *next)
{
    enum spelling spelling = 0;
    while (spelling < SPELLINGS && strcmp(argv[*next], NAMES[spelling]) != 0)
        spelling++;
    if (spelling == SPELLINGS)
        return PROFMERGE_OTHER;

    profmerge->was_used = true;
    profmerge->wants_files |= spelling == ADD;
    const char *value = argv[++*next];
    if (spelling >= PROF_DIR && (!value || !*value)) {
        diag_usage("option '%s' needs a value", NAMES[spelling]);
        return PROFMERGE_MISUSED;
    }
    *next += spelling >= PROF_DIR;
    apply(profmerge, options, spelling, value);
    return PROFMERGE_TAKEN;
}

bool profmerge_finish(const struct profmerge *profmerge, struct options *options, bool has_inputs)
{
    if (!profmerge->was_used && has_inputs)
        return true;
    if (profmerge->old_source || profmerge->new_source) {
        diag_usage("-src_old and -src_new go together");
        return false;
    }
    if (profmerge->wants_files && !has_inputs) {
        diag_usage("option '-a' needs the .dpi files to merge");
        return false;
    }
    const char *folder = profmerge->folder ? profmerge->folder : getenv("PROF_DIR");
    if (!folder || !*folder)
        folder = ".";
    options->as_profmerge = profmerge->folder || !has_inputs;
    if (options->as_profmerge)
        operands_add_path(&options->operands, folder, 1);
    if (!options->output)
        options->output = name_join(folder, "pgopti" DPI_SUFFIX);
    return true;
}
