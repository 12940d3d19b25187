/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The code that updates a word of the calling thread's shard. Words are numbered within the unit,
 * and values are 64-bit and unsigned. Each method appends to `code`. */
#ifndef ARCTALLY_PLUGIN_EMIT_H
#define ARCTALLY_PLUGIN_EMIT_H

#include "plugin/gcc.h"

namespace arctally {

/* Code that runs only if `condition` is not 0, which is seldom. */
struct rare_path {
    tree condition = NULL_TREE;
    gimple_seq code = nullptr;
};

class emitter {
public:
    virtual ~emitter() = default;

    /* Finds the shard, at the function's entry. */
    virtual rare_path enter(gimple_seq *code) = 0;

    /* Whether the function keeps what `enter` found, and must find it again on another thread. */
    virtual bool keeps_shard() const = 0;
    virtual rare_path enter_again(gimple_seq *code) = 0;

    /* Whether `enter_again` relies on what `enter` did. */
    virtual bool must_enter() const { return false; }

    /* The variable that then holds it, where it can be handed over: see handover.h. */
    virtual tree shard() const { return NULL_TREE; }

    virtual void add(gimple_seq *code, uint32_t word, tree amount) = 0;
    virtual void set_bits(gimple_seq *code, uint32_t word, tree bits) = 0;
    virtual void count_at(gimple_seq *code, uint32_t word, tree index) = 0;

    /* For a chord with LAYOUT_STAMPED. Its first count moves the clock on by `ticks`. */
    virtual rare_path add_stamped(gimple_seq *code, uint32_t word, tree amount, uint32_t ticks) = 0;

    /* The test at a top-N or indirect site (abi_site): exact, or sampled. Its rare path calls the
     * runtime's function that the last argument names. */
    virtual rare_path compare(gimple_seq *code, uint32_t word, tree value, const char *miss) = 0;
    virtual rare_path count_down(gimple_seq *code, uint32_t word, tree value,
                                 const char *sample) = 0;
};

/* One instruction for each count. For x86-64 executables. */
std::unique_ptr<emitter> make_gs_emitter();

/* One instruction for each count, and four that find the shard. For x86-64. An `unshared` function
 * may run before there are threads or TLS, and counts in the section itself. One that has
 * `received` its shard need not find it. */
std::unique_ptr<emitter> make_x86_emitter(bool unshared, tree received);

/* Ordinary loads, stores and calls. */
std::unique_ptr<emitter> make_portable_emitter(bool unshared);

/* The trees that it keeps from one function to the next, for the garbage collector. */
extern const ggc_root_tab portable_emitter_roots[];

} // namespace arctally

#endif
