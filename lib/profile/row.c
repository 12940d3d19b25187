/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "profile/row.h"

#include "base/checksum.h"
#include "cli/memory.h"
#include "cli/number.h"

#include <inttypes.h>
#include <string.h>

struct row row_anonymous(void)
{
    return (struct row){.identity = {"", "", "", "", "", .rank = -1}, .sealed = true};
}

static const char *copy_text(const char *text, const char *earlier, struct scratch *scratch)
{
    return strcmp(text, earlier) == 0 ? earlier : scratch_text(scratch, text);
}

struct row row_copy(const struct row *row, const struct row *earlier, struct scratch *scratch)
{
    struct row copy = *row;
    const struct identity known = earlier ? earlier->identity : row_anonymous().identity;
    copy.identity.module = copy_text(row->identity.module, known.module, scratch);
    copy.identity.host = copy_text(row->identity.host, known.host, scratch);
    copy.identity.job = copy_text(row->identity.job, known.job, scratch);
    copy.identity.step = copy_text(row->identity.step, known.step, scratch);
    copy.identity.label = copy_text(row->identity.label, known.label, scratch);
    copy.members = scratch_copy(scratch, row->members);
    return copy;
}

static size_t list_runs(const struct row *row, struct run *runs)
{
    size_t count = 0;
    for (struct cursor cursor = cursor_over(row->members); cursor_left(&cursor); count++) {
        struct run run = run_read(&cursor);
        if (runs)
            runs[count] = run;
    }
    if (runs && row->tree.id)
        runs[count] = row->tree;
    if (count || !row->id)
        return count + (row->tree.id != 0);
    if (runs)
        *runs = (struct run){row->id, row->runs, row->identity.written, row->work,
                             row->sealed ? row->identity.pid : 0};
    return 1;
}

struct run_list rows_list_runs(const struct row *rows, size_t count, struct scratch *scratch)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += list_runs(&rows[i], NULL);
    struct run_list list = {SCRATCH_ARRAY(scratch, struct run, total), 0};
    for (size_t i = 0; i < count; i++)
        list.count += list_runs(&rows[i], list.items + list.count);
    run_list_sort(&list);
    return list;
}

int row_compare(const struct row *a, const struct row *b)
{
    const struct identity *x = &a->identity, *y = &b->identity;
    const int orders[] = {
        strcmp(x->job, y->job),        strcmp(x->step, y->step),     ORDER(x->rank, y->rank),
        strcmp(x->host, y->host),      strcmp(x->label, y->label),   ORDER(x->started, y->started),
        ORDER(a->id, b->id),           ORDER(a->runs, b->runs),      ORDER(a->work, b->work),
        ORDER(x->written, y->written), strcmp(x->module, y->module), ORDER(x->pid, y->pid),
        ORDER(x->ending, y->ending),   ORDER(x->detail, y->detail),  ORDER(a->sealed, b->sealed),
    };
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return a->tree.id != b->tree.id       ? ORDER(a->tree.id, b->tree.id)
           : a->tree.seal != b->tree.seal ? ORDER(a->tree.seal, b->tree.seal)
                                          : ORDER(checksum(a->members), checksum(b->members));
}

const char *row_ending_name(const struct row *row)
{
    static const char *const names[ENDINGS] = {
        [ENDING_UNKNOWN] = "unknown", [ENDING_FLUSH] = "flush", [ENDING_EXIT] = "exit",
        [ENDING_SIGNAL] = "signal",   [ENDING_EXEC] = "exec",   [ENDING_UNLOAD] = "unload",
    };
    return names[row->identity.ending];
}

void row_put_json(struct json *json, const struct row *row)
{
    const struct identity *identity = &row->identity;
    json_open_object(json, NULL);
    json_put_number(json, "runs", row->runs);
    json_put_number(json, "work", row->work);
    if (row->id) {
        char id[sizeof "0123456789abcdef"];
        snprintf(id, sizeof id, "%016" PRIx64, row->id);
        json_put_text(json, "id", id);
        json_put_flag(json, "sealed", row->sealed);
        json_put_text(json, "module", identity->module);
        json_put_text(json, "host", identity->host);
        json_put_number(json, "pid", identity->pid);
        json_put_number(json, "rank", identity->rank);
        json_put_text(json, "job", identity->job);
        json_put_text(json, "step", identity->step);
        json_put_text(json, "label", identity->label);
        json_put_number(json, "started", identity->started);
        json_put_number(json, "written", identity->written);
        json_put_text(json, "ending", row_ending_name(row));
        json_put_number(json, "detail", identity->detail);
    }
    json_close(json);
}
