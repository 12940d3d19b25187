/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "merging/profmerge.h"

#include "cli/memory.h"
#include "cli/names.h"
#include "cli/walk.h"
#include "format/dyn.h"
#include "profile/dpi.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* To profmerge, a full stop stands for any character. */
static void add_patterns(struct words *patterns, const char *list)
{
    char *copy = xstrdup(list);
    for (char *stop = copy; (stop = strchr(stop, '.'));)
        *stop = '?';
    words_add_list(patterns, copy);
    free(copy);
}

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
        add_patterns(&options->exclusion.functions, value);
    if (spelling == EXCLUDE_FILES)
        add_patterns(&options->exclusion.files, value);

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

static bool holds_dyn(const struct operands *operands)
{
    static const char *const suffixes[] = {DYN_SUFFIX, NULL};
    struct walk *walk = walk_open(operands, suffixes, NULL);
    struct walk_entry entry = {0};
    bool found = walk_next(walk, &entry);
    free(entry.path);
    walk_close(walk);
    return found;
}

/* With no .dyn to merge, it is the .dpi itself that is moved or shown. */
static bool works_on_output(const struct options *options)
{
    return (options->policy.renaming.remap_count || options->dump) &&
           access(options->output, F_OK) == 0 && !holds_dyn(&options->operands);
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
    if (!has_inputs && works_on_output(options))
        operands_add_path(&options->operands, options->output, 1);
    return true;
}
