/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/gcno_match.h"

#include "cli/input.h"
#include "cli/memory.h"
#include "format/gcno.h"

#include <string.h>

char *gcno_path_for(const char *gcda_path, struct scratch *scratch)
{
    char *path = scratch_take(scratch, strlen(gcda_path) + sizeof ".gcno", 1);
    char *end = stpcpy(path, gcda_path), *dot = strrchr(path, '.');
    memcpy(dot ? dot : end, ".gcno", sizeof ".gcno");
    return path;
}

struct gcno_summary gcno_summary_read(const char *gcno_path, struct scratch *scratch)
{
    struct input input;
    struct fault fault = {0};
    struct gcno gcno;
    bool is_usable = input_read(&input, gcno_path, scratch, &fault) && input.kind == INPUT_GCNO &&
                     gcno_open(&gcno, input.contents);
    fault_clear(&fault);
    if (!is_usable)
        return (struct gcno_summary){0};
    struct object dated = {.table.stamp = gcno.header.stamp};
    object_set_seen(&dated, input.modified);
    return (struct gcno_summary){input.contents, gcno.header.version, gcno.header.stamp,
                                 .compiled = dated.compiled};
}

static size_t checksums_of(uint32_t lineno_checksum, uint32_t cfg_checksum)
{
    return lineno_checksum ^ cfg_checksum;
}

/* A damaged file is nothing to go by. */
static void index_functions(struct gcno_summary *summary)
{
    struct gcno gcno;
    gcno_open(&gcno, summary->file);
    for (struct gcno_record record; gcno_next(&gcno, &record);)
        if (record.raw.tag == TAG_FUNCTION)
            index_add(&summary->functions, record.function.ident,
                      checksums_of(record.function.lineno_checksum, record.function.cfg_checksum));
    summary->is_indexed = true;
    if (gcno.cursor.error)
        summary->file.size = 0;
}

static bool has_function(const struct gcno_summary *gcno, const struct table_function *function)
{
    for (struct index_search at = index_search(&gcno->functions, function->ident); index_next(&at);)
        if (at.item == checksums_of(function->lineno_checksum, function->cfg_checksum))
            return true;
    return false;
}

bool gcno_matches(struct gcno_summary *gcno, const struct object *object)
{
    if (!gcno->file.size || gcno->version != object->table.gcov_version)
        return false;
    /* Under -frandom-seed, all compilations have one stamp. */
    if (gcno->stamp == object->table.stamp && gcno->stamp != UINT32_MAX && gcno->stamp != 0)
        return true;
    if (!gcno->is_indexed)
        index_functions(gcno);
    for (struct table_walk walk = table_walk(&object->table); table_next(&walk);)
        if (!function_is_left_out(&walk.function) && !has_function(gcno, &walk.function))
            return false;
    return gcno->file.size != 0;
}

const struct object *gcno_newer_of(struct gcno_summary *gcno, const struct object *newest,
                                   const struct object *other)
{
    bool is_outdated =
        gcno->compiled > other->compiled && !gcno_matches(gcno, other) && gcno->file.size;
    return !is_outdated && (!newest || object_is_newer(other, newest)) ? other : newest;
}

void gcno_summary_free(struct gcno_summary *gcno)
{
    index_free(&gcno->functions);
}
