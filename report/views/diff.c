/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The view `diff`. Each count is taken as a share of its profile's total, so the length of a run
 * makes no difference. The overlap is the sum, over all blocks, of the lesser of the two shares. */
#include "cli/memory.h"
#include "report/model/pairs.h"
#include "report/views/heat.h"
#include "report/views/views.h"

#include <math.h>
#include <stdlib.h>

enum { A, B, SIDES };

struct pair {
    uint32_t functions[SIDES]; /* One may be NONE. */
    double shares[SIDES];
    double common;     /* Its part of the overlap. */
    double difference; /* Its part of what the overlap lacks. */
    bool is_changed;   /* The flow graphs differ, so the counts cannot be compared. */
};

struct diff {
    struct model *models[SIDES];
    bool by_counters; /* In place of blocks, which some function lacks. */
    double totals[SIDES];
    struct pair *pairs;
    size_t pair_count;
};

static uint32_t size_of(const struct diff *diff, const struct body *body)
{
    if (diff->by_counters)
        return body->counter_count;
    return body->block_count ? body->block_count - FIRST_BLOCK : 0;
}

static double count_of(const struct diff *diff, const struct body *body, uint32_t item)
{
    int64_t count =
        diff->by_counters ? body->counters[item] : body->blocks[FIRST_BLOCK + item].count;
    return count > 0 ? (double)count : 0;
}

static double sum_of(const struct diff *diff, const struct body *body)
{
    double sum = 0;
    for (uint32_t i = 0; i < size_of(diff, body); i++)
        sum += count_of(diff, body, i);
    return sum;
}

static double share_of(const struct diff *diff, int side, double count)
{
    return count > 0 ? count / diff->totals[side] : 0;
}

static const struct body *bodies_of(const struct diff *diff, int side, uint32_t function)
{
    return function == NONE ? NULL : diff->models[side]->functions[function].bodies;
}

static const struct body *find_like(const struct diff *diff, const struct body *bodies,
                                    const struct body *like)
{
    while (bodies && (bodies->cfg_checksum != like->cfg_checksum ||
                      size_of(diff, bodies) != size_of(diff, like)))
        bodies = bodies->next;
    return bodies;
}

static void compare_bodies(const struct diff *diff, struct pair *pair, const struct body *a,
                           const struct body *b)
{
    for (uint32_t i = 0; i < size_of(diff, a); i++) {
        double x = share_of(diff, A, count_of(diff, a, i));
        double y = share_of(diff, B, count_of(diff, b, i));
        pair->common += x < y ? x : y;
        pair->difference += fabs(x - y) / 2;
    }
}

static void add_pair(struct diff *diff, uint32_t in_a, uint32_t in_b)
{
    struct pair *pair = &diff->pairs[diff->pair_count++];
    *pair = (struct pair){.functions = {in_a, in_b}, .is_changed = in_a != NONE && in_b != NONE};
    for (int side = A; side < SIDES; side++) {
        const struct body *own = bodies_of(diff, side, pair->functions[side]);
        const struct body *others = bodies_of(diff, !side, pair->functions[!side]);
        for (const struct body *body = own; body; body = body->next) {
            double share = share_of(diff, side, sum_of(diff, body));
            const struct body *other = find_like(diff, others, body);
            pair->shares[side] += share;
            pair->is_changed &= !other;
            if (!other)
                pair->difference += share / 2;
            else if (side == A)
                compare_bodies(diff, pair, body, other);
        }
    }
}

static void add_pairs(struct diff *diff)
{
    const struct model *a = diff->models[A], *b = diff->models[B];
    for (int side = A; side < SIDES; side++)
        for (uint32_t i = 0; i < diff->models[side]->function_count; i++)
            for (const struct body *body = bodies_of(diff, side, i); body; body = body->next)
                diff->totals[side] += sum_of(diff, body);

    uint32_t *partners = pair_functions(a, b);
    bool *is_paired = xcalloc(b->function_count, sizeof *is_paired);
    for (uint32_t i = 0; i < a->function_count; i++) {
        add_pair(diff, i, partners[i]);
        if (partners[i] != NONE)
            is_paired[partners[i]] = true;
    }
    for (uint32_t i = 0; i < b->function_count; i++)
        if (!is_paired[i])
            add_pair(diff, NONE, i);
    free(is_paired);
    free(partners);
}

static int pair_order(const void *first, const void *second)
{
    const struct pair *a = first, *b = second;
    if (a->difference != b->difference)
        return ORDER(b->difference, a->difference);
    int side = a->functions[A] == b->functions[A] ? B : A;
    return ORDER(a->functions[side], b->functions[side]);
}

static const char *state_of(const struct pair *pair)
{
    if (pair->functions[A] == NONE || pair->functions[B] == NONE)
        return pair->functions[A] == NONE ? "only in B" : "only in A";
    return pair->is_changed ? "changed" : NULL;
}

static void fill_pair(void *context, size_t row, struct cell *cells)
{
    const struct diff *diff = context;
    const struct pair *pair = &diff->pairs[row];
    *cells++ = cell_share(pair->difference, 1);
    for (int side = A; side < SIDES; side++)
        *cells++ = cell_if(pair->functions[side] != NONE, cell_share(pair->shares[side], 1));

    int named = pair->functions[B] == NONE ? A : B;
    for (int side = A; side < SIDES; side++, cells++) {
        uint32_t number = pair->functions[side];
        if (number == NONE || !diff->models[side]->functions[number].is_named)
            continue;
        *cells = cell_count(diff->models[side]->functions[number].calls);
        named = side;
    }
    struct model *model = diff->models[named];
    *cells++ = cell_text(state_of(pair));
    cells = fill_place(cells, model, model->functions[pair->functions[named]].place);
    *cells = cell_text(model_name(model, pair->functions[named]));
}

static void add_facts(struct sheet *sheet, const struct diff *diff, double overlap)
{
    size_t changed = 0, alone[SIDES] = {0};
    for (const struct pair *pair = diff->pairs; pair < diff->pairs + diff->pair_count; pair++) {
        changed += pair->is_changed;
        alone[A] += pair->functions[B] == NONE;
        alone[B] += pair->functions[A] == NONE;
    }
    const struct model *a = diff->models[A], *b = diff->models[B];
    sheet_add_fact(sheet, "overlap", "Overlap", cell_share(overlap, 1));
    sheet_add_fact(sheet, "basis", "Compared by",
                   cell_text(diff->by_counters ? "counters" : "blocks"));
    sheet_add_fact(sheet, "total_a", "Counts in A",
                   cell_count(diff->by_counters ? a->work : a->heat));
    sheet_add_fact(sheet, "total_b", "Counts in B",
                   cell_count(diff->by_counters ? b->work : b->heat));
    sheet_add_fact(sheet, "only_a", alone[A] ? "Functions only in A" : NULL, cell_size(alone[A]));
    sheet_add_fact(sheet, "only_b", alone[B] ? "Functions only in B" : NULL, cell_size(alone[B]));
    sheet_add_fact(sheet, "changed", changed ? "Functions changed" : NULL, cell_size(changed));
}

double view_diff(struct sheet *sheet, struct subject *a, struct subject *b)
{
    static const struct column columns[] = {
        {"difference", "difference"},
        {"share_a", "share in A"},
        {"share_b", "share in B"},
        {"calls_a", "calls in A"},
        {"calls_b", "calls in B"},
        {"state", "state"},
        PLACE_COLUMNS,
        {"function", "function"},
        {0},
    };
    struct diff diff = {
        .models = {&a->model, &b->model},
        .by_counters = a->model.unnamed || b->model.unnamed,
        .pairs = SCRATCH_ARRAY(&sheet->memory, struct pair,
                               a->model.function_count + b->model.function_count),
    };
    add_pairs(&diff);
    qsort(diff.pairs, diff.pair_count, sizeof *diff.pairs, pair_order);

    double common = 0, difference = 0;
    size_t different = 0;
    for (size_t i = 0; i < diff.pair_count; i++) {
        common += diff.pairs[i].common;
        difference += diff.pairs[i].difference;
        different += diff.pairs[i].difference > 0;
    }
    /* The two add up to 1. Dividing keeps rounding from spoiling a score of exactly 0 or 1. */
    double overlap = common > 0 ? common / (common + difference) : 0;
    add_facts(sheet, &diff, overlap);
    sheet_add_table(sheet, (struct sheet_table){
                               .key = "functions",
                               .title = "Functions, by their part of the difference",
                               .columns = columns,
                               .row_count = diff.pair_count,
                               .notable_count = different,
                               .fill = fill_pair,
                               .context = SHEET_KEEP(sheet, diff),
                           });
    if (diff.totals[A] == 0 || diff.totals[B] == 0)
        words_add(&sheet->notes, "a profile with no counts overlaps with nothing");
    return overlap;
}
