/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How often each part of a function is likely to run, and which loops can count in registers. */
#ifndef ARCTALLY_PLUGIN_COSTS_H
#define ARCTALLY_PLUGIN_COSTS_H

#include "plugin/gcc.h"

namespace arctally {

/* Relative to the function's entry. They are GCC's guesses where it has made any. */
class frequencies {
public:
    explicit frequencies(function *fun);
    double of(basic_block block) const { return blocks[block->index]; }
    double of(edge way) const;

private:
    void guess(function *fun);
    bool from_gcc;
    std::vector<double> blocks;
};

/* A loop whose counts may wait in registers until it ends, which keeps it fit for the vectoriser.
 * A snapshot cannot see them, so it must be innermost and call nothing, and its number of turns
 * must be known on entry. */
struct tight_loop {
    basic_block header;
    edge entry, exit;
};

class tight_loops {
public:
    /* May add empty blocks. With `search` false it finds none. */
    tight_loops(function *fun, bool search);
    tight_loops(const tight_loops &) = delete;
    tight_loops &operator=(const tight_loops &) = delete;
    ~tight_loops();

    /* The loop that holds this block, or null. */
    const tight_loop *around(basic_block block) const;

private:
    bool searched;
    std::unordered_map<const class loop *, tight_loop> found;
};

} // namespace arctally

#endif
