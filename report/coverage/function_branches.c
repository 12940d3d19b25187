/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/coverage/function_branches.h"

#include "notes/decisions.h"
#include "profile/index.h"

enum { MOST_TERMS = 64 };

static void gather_branch(const struct counting *counting, struct gathered *into, uint32_t arc,
                          struct covered_branch branch)
{
    int64_t count = counting->solved.flow.arcs[arc];
    branch.count = count < 0 ? 0 : count;
    writer_bytes(&into->branches, &branch, sizeof branch);
}

/* `next` is a position among the function's lines, which only moves on. */
static const struct notes_line *line_of(const struct notes *notes, const struct decision *decision,
                                        uint32_t *next)
{
    while (*next < notes->line_count && notes->lines[*next].block < decision->block)
        ++*next;
    uint32_t left = decision->line_index;
    for (uint32_t i = *next; i < notes->line_count && notes->lines[i].block == decision->block; i++)
        if (notes->lines[i].line && left-- == 0)
            return &notes->lines[i];
    return NULL;
}

bool gather_decisions(const struct counting *counting)
{
    const struct notes *notes = &counting->function->notes;
    const struct solved_graph *solved = &counting->solved;
    struct decisions decisions;
    if (!decisions_read(notes->extras[NOTES_DECISIONS], solved->graph->block_count, &decisions,
                        counting->work))
        return false;
    for (uint32_t i = 0, next_line = 0; i < decisions.count; i++) {
        const struct decision *decision = &decisions.items[i];
        const struct notes_line *place = line_of(notes, decision, &next_line);
        struct gathered *into = place ? counting->by_file[place->file] : NULL;
        uint32_t arc = solved->first_arc[decision->block], done = 0;
        for (; into && arc < solved->first_arc[decision->block + 1]; arc++)
            if (!solved->graph->arcs[arc].fake && done < decision->outcome_count)
                gather_branch(counting, into, arc,
                              (struct covered_branch){
                                  place->line + (uint32_t)decision->line_step,
                                  decision->outcomes[done++],
                                  .decision = (uint64_t)decision->column << 32 | decision->ordinal,
                              });
    }
    return true;
}

/* gcov lists each function's items apart, where the source has them once for all instantiations. */
static uint64_t decision_number(const struct counting *counting, uint32_t ordinal)
{
    if (counting->request->branches == BRANCHES_SOURCE)
        return ordinal;
    const char *symbol = counting->request->outline->strings.text[counting->function->notes.name];
    return (index_hash_text(symbol) << 20) + ordinal;
}

struct exits {
    uint32_t real_count;
    bool is_call;    /* Only a call has a fake arc. */
    uint32_t normal; /* The block that a call returns to. */
};

static struct exits exits_of(const struct solved_graph *solved, uint32_t block)
{
    struct exits exits = {.normal = NONE};
    for (uint32_t i = solved->first_arc[block]; i < solved->first_arc[block + 1]; i++) {
        const struct graph_arc *arc = &solved->graph->arcs[i];
        exits.is_call |= arc->fake;
        exits.real_count += !arc->fake;
        /* GCC puts landing pads after the code that they serve. */
        if (!arc->fake && arc->to < exits.normal)
            exits.normal = arc->to;
    }
    return exits;
}

void gather_arcs(const struct counting *counting, struct gathered *into, uint32_t line,
                 const uint32_t *blocks, uint32_t count)
{
    const struct solved_graph *solved = &counting->solved;
    bool is_guess = counting->request->branches == BRANCHES_SOURCE;
    /* Most tests in a coroutine's body are of its state, so a guess would be mostly wrong. */
    if (counting->function->notes.artificial)
        return;
    for (uint32_t i = 0, ordinal = 0; i < count; i++) {
        struct exits exits = exits_of(solved, blocks[i]);
        if (exits.real_count < 2 || (is_guess && exits.is_call))
            continue;
        struct covered_branch branch = {line, .decision = decision_number(counting, ordinal++),
                                        .is_guess = is_guess};
        for (uint32_t n = solved->first_arc[blocks[i]]; n < solved->first_arc[blocks[i] + 1]; n++) {
            const struct graph_arc *arc = &solved->graph->arcs[solved->sorted_arcs[n]];
            if (arc->fake)
                continue;
            branch.is_exception = exits.is_call && arc->to != exits.normal;
            gather_branch(counting, into, solved->sorted_arcs[n], branch);
            branch.outcome++;
        }
    }
}

void find_conditions(struct counting *counting)
{
    struct span entry = counting->function->notes.extras[NOTES_CONDITIONS];
    if (!entry.size)
        return;
    uint32_t block_count = counting->solved.graph->block_count;
    counting->condition_of_block = SCRATCH_ARRAY(counting->work, uint32_t, block_count);
    counting->condition_terms = SCRATCH_ARRAY(counting->work, uint32_t, block_count);
    struct cursor cursor = cursor_over(entry);
    for (uint32_t number = 0; cursor_left(&cursor); number++) {
        uint32_t block = cursor_below(&cursor, block_count);
        counting->condition_terms[block] = cursor_below(&cursor, MOST_TERMS + 1);
        counting->condition_of_block[block] = number;
    }
}

void gather_conditions(const struct counting *counting, struct gathered *into, uint32_t line,
                       const uint32_t *blocks, uint32_t count)
{
    const struct table_function *head = &counting->function->head;
    const int64_t *words = counting->request->words;
    for (uint32_t i = 0, ordinal = 0; counting->condition_terms && i < count; i++) {
        uint32_t terms = counting->condition_terms[blocks[i]];
        if (!terms)
            continue;
        struct covered_condition condition = {line, terms,
                                              .decision = decision_number(counting, ordinal++)};
        uint64_t word = 2 * (uint64_t)counting->condition_of_block[blocks[i]];
        if (words && word + 1 < head->words[COUNTER_CONDITIONS]) {
            uint64_t mask = UINT64_MAX >> (MOST_TERMS - terms);
            word += head->first[COUNTER_CONDITIONS];
            condition.seen_true = (uint64_t)words[word] & mask;
            condition.seen_false = (uint64_t)words[word + 1] & mask;
        }
        writer_bytes(&into->conditions, &condition, sizeof condition);
    }
}
