/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Accesses are volatile, so that a count is in memory when a snapshot looks for it, and have a type
 * that aliases nothing of the program's. */
#include "plugin/emit.h"
#include "plugin/trees.h"
#include "plugin/unit.h"

namespace arctally {
namespace {

tree declarations; /* A list, by name. */

tree find_declaration(const char *name)
{
    tree entry = purpose_member(get_identifier(name), declarations);
    return entry ? TREE_VALUE(entry) : NULL_TREE;
}

/* Of something in this module that the compiler has not seen defined. */
tree declare(tree decl)
{
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(decl) = 1;
    declarations = tree_cons(DECL_NAME(decl), decl, declarations);
    return decl;
}

tree variable(const char *name, tree type)
{
    if (tree known = find_declaration(name))
        return known;
    tree decl = declare(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name), type));
    TREE_ADDRESSABLE(decl) = 1;
    varpool_node::get_create(decl);
    return decl;
}

tree runtime_function(const char *name, tree type)
{
    if (tree known = find_declaration(name))
        return known;
    tree decl = declare(build_fn_decl(name, type));
    add_attribute(decl, "leaf", {});
    cgraph_node::get_create(decl);
    return decl;
}

tree compute(gimple_seq *code, tree_code operation, tree a, tree b)
{
    tree type = TREE_CODE_CLASS(operation) == tcc_comparison ? boolean_type_node : TREE_TYPE(a);
    return gimple_build(code, operation, type, a, b);
}

tree load(gimple_seq *code, tree place)
{
    tree value = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(place)));
    gimple_seq_add_stmt(code, gimple_build_assign(value, place));
    return value;
}

void store(gimple_seq *code, tree place, tree value)
{
    gimple_seq_add_stmt(code, gimple_build_assign(place, value));
}

class portable_emitter final : public emitter {
public:
    explicit portable_emitter(bool is_unshared) : unshared(is_unshared)
    {
        tree word = build_distinct_type_copy(uint64_type_node);
        TYPE_ALIAS_SET(word) = new_alias_set();
        alias_type = build_pointer_type(word);
    }

    rare_path enter(gimple_seq *code) override
    {
        if (unshared) {
            set_base(code, word_constant(ABI_ATTACHED));
            return {};
        }
        tree thread = variable("__arctally_thread", uint64_type_node);
        set_decl_tls_model(thread, flag_shlib ? TLS_MODEL_GLOBAL_DYNAMIC : TLS_MODEL_LOCAL_EXEC);
        tree offset = load(code, thread);
        set_base(code, offset);
        store(code, owner, thread_pointer(code));
        rare_path rare = {compute(code, EQ_EXPR, offset, word_constant(0))};
        attach(&rare.code);
        return rare;
    }

    bool keeps_shard() const override { return !unshared; }
    bool must_enter() const override { return true; }

    /* GCC would reuse the address that it has for the thread-local offset. */
    rare_path enter_again(gimple_seq *code) override
    {
        tree current = thread_pointer(code);
        rare_path rare = {compute(code, NE_EXPR, current, load(code, owner))};
        store(&rare.code, owner, current);
        attach(&rare.code);
        return rare;
    }

    void add(gimple_seq *code, uint32_t word, tree amount) override
    {
        update(code, load(code, base), word, PLUS_EXPR, amount);
    }

    void set_bits(gimple_seq *code, uint32_t word, tree bits) override
    {
        update(code, load(code, base), word, BIT_IOR_EXPR, bits);
    }

    void count_at(gimple_seq *code, uint32_t word, tree index) override
    {
        tree bytes =
            gimple_convert_to_ptrofftype(code, compute(code, MULT_EXPR, index, word_constant(8)));
        update(code, compute(code, POINTER_PLUS_EXPR, load(code, base), bytes), word, PLUS_EXPR,
               word_constant(1));
    }

    rare_path add_stamped(gimple_seq *code, uint32_t word, tree amount, uint32_t ticks) override
    {
        tree shard = load(code, base);
        rare_path rare = {
            compute(code, LT_EXPR, update(code, shard, word, MINUS_EXPR, amount), amount)};
        tree clock = variable("__arctally_clock", uint64_type_node);
        tree time = load(&rare.code, clock);
        store(&rare.code, clock, compute(&rare.code, PLUS_EXPR, time, word_constant(ticks)));
        store(&rare.code, memory(shard, word + 1), time);
        return rare;
    }

    rare_path compare(gimple_seq *code, uint32_t word, tree value, const char *miss) override
    {
        tree shard = load(code, base);
        rare_path rare = {compute(code, NE_EXPR, load(code, memory(shard, word)), value)};
        call(&rare.code, shard, word, value, miss);
        return rare;
    }

    rare_path count_down(gimple_seq *code, uint32_t word, tree value, const char *sample) override
    {
        tree shard = load(code, base);
        tree place = memory(shard, word, integer_type_node, offsetof(abi_site, countdown));
        tree left = compute(code, MINUS_EXPR, load(code, place), integer_one_node);
        store(code, copy_node(place), left);
        rare_path rare = {compute(code, LT_EXPR, left, integer_zero_node)};
        call(&rare.code, shard, word, value, sample);
        return rare;
    }

private:
    static tree thread_pointer(gimple_seq *code)
    {
        tree pointer = make_ssa_name(ptr_type_node);
        gimple_seq_add_stmt(code,
                            assembly(thread_pointer_assembly()).output("=r", pointer).build());
        return pointer;
    }

    void attach(gimple_seq *code) const
    {
        tree type = build_function_type_list(uint64_type_node, NULL_TREE);
        gcall *call = gimple_build_call(runtime_function("__arctally_attach", type), 0);
        gimple_call_set_lhs(call, make_ssa_name(uint64_type_node));
        gimple_seq_add_stmt(code, call);
        set_base(code, gimple_call_lhs(call));
    }

    void set_base(gimple_seq *code, tree offset) const
    {
        tree counters = variable("*" UNIT_COUNTERS, build_array_type(uint64_type_node, NULL_TREE));
        tree address = gimple_convert(code, uint64_type_node, build_fold_addr_expr(counters));
        address = compute(code, PLUS_EXPR, address,
                          compute(code, BIT_XOR_EXPR, offset, word_constant(ABI_ATTACHED)));
        store(code, base, gimple_convert(code, ptr_type_node, address));
    }

    tree memory(tree shard, uint32_t word, tree type = uint64_type_node, size_t bytes = 0) const
    {
        tree place =
            build2(MEM_REF, type, shard, build_int_cstu(alias_type, 8 * size_t(word) + bytes));
        TREE_THIS_VOLATILE(place) = TREE_THIS_NOTRAP(place) = 1;
        return place;
    }

    /* Returns what the word held. */
    tree update(gimple_seq *code, tree shard, uint32_t word, tree_code operation,
                tree operand) const
    {
        tree before = load(code, memory(shard, word));
        store(code, memory(shard, word), compute(code, operation, before, operand));
        return before;
    }

    static void call(gimple_seq *code, tree shard, uint32_t word, tree value, const char *name)
    {
        tree type =
            build_function_type_list(void_type_node, ptr_type_node, uint64_type_node, NULL_TREE);
        tree site = compute(code, POINTER_PLUS_EXPR, shard, size_int(8 * size_t(word)));
        gimple_seq_add_stmt(code, gimple_build_call(runtime_function(name, type), 2, site, value));
    }

    tree base = create_tmp_reg(ptr_type_node, "shard");
    tree owner = create_tmp_reg(ptr_type_node, "owner"); /* The thread pointer of `base`. */
    tree alias_type;
    bool unshared;
};

} // namespace

const ggc_root_tab portable_emitter_roots[] = {
    {&declarations, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB};

std::unique_ptr<emitter> make_portable_emitter(bool unshared)
{
    return std::make_unique<portable_emitter>(unshared);
}

} // namespace arctally
