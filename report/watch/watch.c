/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rates come from the sum of the whole spool, and not from single files. So they stay right while
 * processes start, end, and take over each other's files. */
#include "report/watch/watch.h"

#include "base/number.h"
#include "cli/memory.h"
#include "report/model/pairs.h"
#include "report/model/runs.h"
#include "report/views/heat.h"
#include "report/watch/trace.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { LINES_AROUND_TABLE = 8 };

#define CLEAR_SCREEN "\033[H\033[J"

struct watcher {
    const struct options *options;
    const struct operands *operands;
    sigset_t stop_signals;
    struct trace trace;
    size_t skipped; /* As last reported. */
    int64_t frames;
};

struct frame {
    const struct interval *interval;
    struct heat_list order;
    int64_t total;
};

static const struct function *earlier_state(const struct interval *interval, size_t function)
{
    static const struct function unborn;
    uint32_t number = interval->earlier[function];
    return number == NONE ? &unborn : &interval->before->model.functions[number];
}

static void fill_function(void *context, size_t row, struct cell *cells)
{
    const struct frame *frame = context;
    struct model *model = &frame->interval->after->model;
    struct hot hot = frame->order.items[row];
    const struct function *now = &model->functions[hot.item];
    int64_t earlier_calls = earlier_state(frame->interval, hot.item)->calls;

    *cells++ = cell_ratio(frame->interval->end, 1);
    *cells++ = cell_share((double)hot.heat, (double)frame->total);
    *cells++ = cell_count(hot.heat);
    *cells++ = cell_if(now->is_named,
                       cell_count(interval_rate(frame->interval, earlier_calls, now->calls)));
    cells = fill_place(cells, model, now->place);
    *cells = cell_text(model_name(model, (uint32_t)hot.item));
}

static void view_interval(struct sheet *sheet, const struct interval *interval)
{
    static const struct column columns[] = {
        {"elapsed", NULL},
        {"share", "share"},
        {"executions_per_second", "blocks/s"},
        {"calls_per_second", "calls/s"},
        PLACE_COLUMNS,
        {"function", "function"},
        {0},
    };
    const struct model *model = &interval->after->model;
    struct frame frame = {interval, .order = heat_start(model->function_count, &sheet->memory)};
    for (size_t i = 0; i < model->function_count; i++) {
        frame.order.items[i].heat =
            interval_rate(interval, earlier_state(interval, i)->heat, model->functions[i].heat);
        frame.total = count_add(frame.total, frame.order.items[i].heat);
    }
    heat_sort(&frame.order);

    const struct profile *profile = &interval->after->load.profile;
    size_t unfinished = 0;
    for (size_t i = 0; i < profile->row_count; i++)
        unfinished += runs_is_unfinished(&profile->rows[i]);
    sheet_add_fact(sheet, "elapsed", "Seconds watched", cell_ratio(interval->end, 1));
    sheet_add_fact(sheet, "open_files", "Files in use or killed", cell_size(unfinished));
    sheet_add_fact(sheet, "executions_per_second", "Block executions/s", cell_count(frame.total));
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "functions",
                               .title = "Functions, by block executions per second",
                               .columns = columns,
                               .row_count = frame.order.warm,
                               .notable_count = frame.order.warm,
                               .fill = fill_function,
                               .context = SHEET_KEEP(sheet, frame),
                           });
}

static int show(struct watcher *watcher, const struct interval *interval)
{
    struct style style = watcher->options->style;
    style.is_sequel = watcher->frames++ > 0;
    style.is_one_line = true;
    struct sheet sheet = sheet_start("watch");
    view_interval(&sheet, interval);
    if (!sheet_has_table(&sheet, &style)) {
        sheet_free(&sheet);
        return STATUS_USAGE;
    }

    struct winsize window;
    if (style.format == FORMAT_TEXT && ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0) {
        fputs(CLEAR_SCREEN, stdout);
        style.is_sequel = false;
        style.width = window.ws_col;
        if (!watcher->options->has_top && window.ws_row > LINES_AROUND_TABLE)
            style.top = window.ws_row - (size_t)LINES_AROUND_TABLE;
    }
    sheet_print(stdout, &sheet, &style);
    sheet_free(&sheet);
    return fflush(stdout) == 0 ? STATUS_DONE : STATUS_FAILED;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / NS_PER_SECOND;
}

/* False if a signal came first. */
static bool wait_until(const struct watcher *watcher, double time)
{
    for (;;) {
        double left = time - now();
        left = left > 0 ? left : 0;
        struct timespec wait = {(time_t)left,
                                (long)((left - (double)(time_t)left) * NS_PER_SECOND)};
        if (sigtimedwait(&watcher->stop_signals, NULL, &wait) >= 0)
            return false;
        if (errno != EINTR)
            return true;
    }
}

/* A spool with no file yet is no fault: its job may be about to start. */
static bool read_spool(struct watcher *watcher, struct subject *subject)
{
    const struct options *options = watcher->options;
    *subject = subject_start(&options->scope, watcher->operands,
                             ONLY_DYN | (options->trace ? WITH_PORTIONS : 0U));
    subject_read(subject);
    size_t skipped = subject->load.stats.files[FATE_SKIPPED], reported = watcher->skipped;
    watcher->skipped = skipped;
    if (!skipped || (skipped == reported &&
                     input_stats_is_acceptable(&subject->load.stats, &options->scope.policy)))
        return true;
    return subject_report(subject);
}

static int complain_of_trace(const struct watcher *watcher, int error)
{
    if (error)
        diag_error("%s: cannot write it: %s", watcher->options->trace, strerror(error));
    return error ? STATUS_FAILED : STATUS_DONE;
}

static int finish_interval(struct watcher *watcher, struct interval *interval)
{
    interval->earlier = pair_functions(&interval->after->model, &interval->before->model);
    int status = show(watcher, interval);
    if (status == STATUS_DONE && watcher->trace.out)
        status = complain_of_trace(watcher, trace_add(&watcher->trace, interval));
    free(interval->earlier);
    return status;
}

static int repeat(struct watcher *watcher)
{
    const struct options *options = watcher->options;
    struct subject subjects[2] = {0};
    struct interval interval = {.after = &subjects[0]};
    double origin = now();
    int status = read_spool(watcher, interval.after) ? STATUS_DONE : STATUS_FAILED;
    if (status == STATUS_DONE && !interval.after->load.profile.row_count)
        diag_note("waiting for a process that runs with ARCTALLY_DIR=%s",
                  watcher->operands->items->path);

    while (status == STATUS_DONE && (!options->count || watcher->frames < options->count) &&
           wait_until(watcher, origin + interval.end + options->interval)) {
        interval = (struct interval){interval.after, &subjects[interval.after == subjects],
                                     interval.end, .end = now() - origin};
        status = read_spool(watcher, interval.after) ? finish_interval(watcher, &interval)
                                                     : STATUS_FAILED;
        subject_free(interval.before);
    }
    subject_free(interval.after);
    return status;
}

static bool are_spools(const struct operands *operands)
{
    for (size_t i = 0; i < operands->count; i++) {
        const struct operand *operand = &operands->items[i];
        if (operand->is_folder)
            continue;
        if (operand->contents.size || access(operand->path, F_OK) == 0)
            diag_error("%s: only a spool can be watched; name the folder in ARCTALLY_DIR",
                       operand->path);
        else
            diag_error("%s: cannot watch it: %s; make the folder, or start the program first",
                       operand->path, strerror(errno));
        return false;
    }
    if (!operands->count)
        diag_error("the list of inputs is empty; name the folder in ARCTALLY_DIR");
    return operands->count;
}

/* Before any thread starts, so that the signals wait for wait_until. Under nohup, one is ignored.
 */
static void hold_stop_signals(sigset_t *held)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(held);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(held, numbers[i]);
    }
    sigprocmask(SIG_BLOCK, held, NULL);
}

int watch(const struct options *options, const struct operands *operands)
{
    struct watcher watcher = {options, .operands = operands};
    if (!are_spools(operands))
        return STATUS_FAILED;
    hold_stop_signals(&watcher.stop_signals);

    int status = STATUS_DONE;
    if (options->trace)
        status = complain_of_trace(&watcher, trace_open(&watcher.trace, options->trace));
    if (status == STATUS_DONE)
        status = repeat(&watcher);
    int error = watcher.trace.out ? trace_close(&watcher.trace) : 0;
    return status == STATUS_DONE ? complain_of_trace(&watcher, error) : status;
}
