/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "delivery/recompiled.h"

#include "cli/input.h"
#include "cli/memory.h"
#include "format/gcno.h"
#include "profile/index.h"
#include "store/file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_HEADER = 16 };

static bool is_later(int fd, const struct stat *status, const struct object *object,
                     struct scratch *scratch)
{
    struct span start = {0};
    file_read(fd, LONGEST_HEADER, scratch, &start);
    struct cursor cursor = cursor_over(start);
    struct gcov_header header;
    if (!gcov_read_header(&cursor, GCNO_MAGIC, &header) || header.stamp == object->table.stamp)
        return false;
    struct object notes = {.table.stamp = header.stamp};
    object_set_seen(&notes, input_time_of(status));
    return notes.compiled > object->compiled;
}

static size_t checksums_of(uint32_t lineno_checksum, uint32_t cfg_checksum)
{
    return lineno_checksum ^ cfg_checksum;
}

static bool disagrees(struct span file, const struct table *table)
{
    struct index noted = {0};
    struct gcno gcno;
    gcno_open(&gcno, file);
    for (struct gcno_record record; gcno_next(&gcno, &record);)
        if (record.raw.tag == TAG_FUNCTION)
            index_add(&noted, record.function.ident,
                      checksums_of(record.function.lineno_checksum, record.function.cfg_checksum));

    bool differs = false;
    for (struct table_walk walk = table_walk(table); !differs && table_next(&walk);) {
        const struct table_function *function = &walk.function;
        for (struct index_search at = index_search(&noted, function->ident); index_next(&at);) {
            differs = at.item != checksums_of(function->lineno_checksum, function->cfg_checksum);
            if (!differs)
                break;
        }
    }
    index_free(&noted);
    return differs;
}

bool was_recompiled(const struct object *object, struct object *successor, struct scratch *scratch)
{
    char *path = scratch_text(scratch, object->table.gcda_path);
    memcpy(strrchr(path, '.'), ".gcno", sizeof ".gcno");
    int fd = file_open(path, O_RDONLY);
    if (fd < 0)
        return false;
    struct stat status;
    struct span file;
    bool recompiled = !file_status(fd, &status) && is_later(fd, &status, object, scratch) &&
                      !file_read(fd, (size_t)status.st_size, scratch, &file) &&
                      disagrees(file, &object->table);
    close(fd);
    *successor = *object;
    successor->table.checksum = ~object->table.checksum;
    successor->compiled = count_add(object->compiled, 1);
    return recompiled;
}
