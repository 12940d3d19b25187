/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/watch/trace.h"

#include "cli/memory.h"
#include "report/sheet/values.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MICROSECONDS = 1000 * 1000 };

static int flush(struct trace *trace)
{
    return fflush(trace->out) == 0 && !ferror(trace->out) ? 0 : errno ? errno : EIO;
}

int trace_open(struct trace *trace, const char *path)
{
    trace->out = fopen(path, "we");
    if (!trace->out)
        return errno;
    fputc('[', trace->out);
    return flush(trace);
}

static json_int_t ticks(double seconds)
{
    return (json_int_t)(seconds * MICROSECONDS);
}

static json_t *event(const char *phase, const char *name, size_t track, double time,
                     json_t *details)
{
    return json_pack("{s:s,s:o,s:I,s:I,s:I,s:o}", "ph", phase, "name", value_of_text(name), "pid",
                     (json_int_t)track + 1, "tid", (json_int_t)track + 1, "ts", ticks(time), "args",
                     details);
}

static void put(struct trace *trace, json_t *value)
{
    fputs(trace->has_events ? ",\n" : "\n", trace->out);
    value_print(trace->out, value);
    trace->has_events = true;
}

static void put_rate(struct trace *trace, size_t track, double time, int64_t rate)
{
    put(trace, event("C", "work", track, time, json_pack("{s:I}", "per second", (json_int_t)rate)));
}

static size_t track_of(struct trace *trace, const struct rank *rank)
{
    char *name = rank->number < 0 ? xasprintf("host %s", rank->hosts)
                                  : xasprintf("rank %" PRId64, rank->number);
    uint64_t hash = index_hash_text(name);
    size_t track = trace->tracks.count;
    for (struct index_search at = index_search(&trace->by_name, hash); index_next(&at);)
        if (strcmp(trace->tracks.items[at.item], name) == 0)
            track = at.item;
    if (track == trace->tracks.count) {
        index_add(&trace->by_name, hash, track);
        words_add(&trace->tracks, name);
        put(trace,
            event("M", "process_name", track, 0, json_pack("{s:o}", "name", value_of_text(name))));
    }
    free(name);
    return track;
}

static void add_rank(struct trace *trace, const struct interval *interval,
                     const struct rank *before, const struct rank *after)
{
    size_t track = track_of(trace, after);
    put_rate(trace, track, interval->start, interval_rate(interval, before->work, after->work));

    uint32_t hottest = NONE;
    int64_t most = 0;
    for (size_t i = 0; i < after->portion_count; i++) {
        struct portion portion = after->portions[i];
        int64_t rate = interval_rate(
            interval, rank_work_in(before, interval->earlier[portion.function]), portion.work);
        if (rate > most) {
            most = rate;
            hottest = portion.function;
        }
    }
    if (hottest == NONE)
        return;
    json_t *slice = event("X", model_name(&interval->after->model, hottest), track, interval->start,
                          json_pack("{s:I,s:o}", "work per second", (json_int_t)most, "host",
                                    value_of_text(after->hosts)));
    json_object_set_new(slice, "dur", json_integer(ticks(interval->end) - ticks(interval->start)));
    put(trace, slice);
}

int trace_add(struct trace *trace, const struct interval *interval)
{
    static const struct rank newcomer;
    const struct ranks *before = &interval->before->ranks, *after = &interval->after->ranks;
    for (size_t i = 0, old = 0; i < after->count; i++) {
        const struct rank *rank = &after->items[i];
        while (old < before->count && rank_compare(&before->items[old], rank) < 0)
            old++;
        bool is_known = old < before->count && rank_compare(&before->items[old], rank) == 0;
        add_rank(trace, interval, is_known ? &before->items[old] : &newcomer, rank);
    }
    trace->end = interval->end;
    return flush(trace);
}

int trace_close(struct trace *trace)
{
    for (size_t track = 0; track < trace->tracks.count; track++)
        put_rate(trace, track, trace->end, 0);
    fputs("\n]\n", trace->out);
    int error = flush(trace);
    if (fclose(trace->out) != 0 && !error)
        error = errno;
    words_free(&trace->tracks);
    index_free(&trace->by_name);
    return error;
}
