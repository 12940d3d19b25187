/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each update is a volatile asm that names no memory, so it holds back no load or store of the
 * program's. Calls to the runtime are hidden in asms too: see runtime/count/x86_64.S. */
#include "plugin/emit.h"
#include "plugin/trees.h"
#include "plugin/unit.h"

namespace arctally {
namespace {

const char skip_red_zone[] = "leaq -128(%%rsp), %%rsp\n\t";

/* Through %gs, or from a register that holds the address of this unit's counters in the shard. */
class x86_emitter final : public emitter {
public:
    x86_emitter(tree base_register, bool is_unshared, tree argument)
        : base(base_register), received(argument), unshared(is_unshared)
    {
    }

    rare_path enter(gimple_seq *code) override
    {
        if (!base) {
            current_unit().uses_gs = true;
            return {};
        }
        if (received) {
            gimple_seq_add_stmt(code, gimple_build_assign(base, received));
            return {};
        }
        if (unshared) {
            gimple_seq_add_stmt(
                code, assembly("leaq " UNIT_COUNTERS "(%%rip), %0").output("=r", base).build());
            return {};
        }
        return enter_again(code);
    }

    bool keeps_shard() const override { return base && !unshared; }

    rare_path enter_again(gimple_seq *code) override
    {
        /* The thread's offset and the unit's base each have the sign bit, ABI_ATTACHED, which the
         * addition clears. A thread with no shard has offset 0, so its sum is negative. */
        current_unit().uses_base = true;
        rare_path rare = {make_ssa_name(boolean_type_node)};
        gimple_seq_add_stmt(code, assembly("movq __arctally_slot(%%rip), %0\n\t"
                                           "movq %%fs:(%0), %0\n\t"
                                           "addq " UNIT_BASE "(%%rip), %0")
                                      .output("=r", base)
                                      .output("=@ccs", rare.condition)
                                      .build());
        gimple_seq_add_stmt(&rare.code,
                            assembly(std::string("leaq " UNIT_COUNTERS "(%%rip), %%r11\n\t") +
                                     skip_red_zone + "call __arctally_enter_stub\n\tmovq %%r11, %0")
                                .output("=r", base)
                                .clobber("r10")
                                .clobber("r11")
                                .build());
        return rare;
    }

    tree shard() const override { return base; }

    void add(gimple_seq *code, uint32_t word, tree amount) override
    {
        if (integer_onep(amount))
            finish(code, assembly("incq " + memory(word, 0)));
        else
            finish(code, assembly("addq %0, " + memory(word, 1)).input("er", amount));
    }

    void set_bits(gimple_seq *code, uint32_t word, tree bits) override
    {
        finish(code, assembly("orq %0, " + memory(word, 1)).input("er", bits));
    }

    void count_at(gimple_seq *code, uint32_t word, tree index) override
    {
        if (base)
            finish(code,
                   assembly("incq " + std::to_string(8 * word) + "(%1,%0,8)").input("r", index));
        else
            finish(code, assembly("leaq " + address(word, 0) + ", %0\n\tincq %%gs:(%0,%1,8)")
                             .output("=&r", make_ssa_name(ptr_type_node))
                             .input("r", index));
    }

    /* The stamp lies after all the section's functions, and GCC sees no branch. One at a function's
     * entry would keep it from putting off the prologue until a path needs it. */
    rare_path add_stamped(gimple_seq *code, uint32_t word, tree amount, uint32_t ticks) override
    {
        const std::string stamp = "movl $" + std::to_string(ticks) +
                                  ", %k0\n\txaddq %0, __arctally_clock(%%rip)\n\tmovq %0, " +
                                  memory(word + 1, 2);
        finish(code, assembly("subq %1, " + memory(word, 2) +
                              "\n\tjc .Larctally_stamp%=\n.Larctally_stamped%=:\n\t"
                              ".subsection 1\n.Larctally_stamp%=:\n\t" +
                              stamp + "\n\tjmp .Larctally_stamped%=\n\t.previous")
                         .output("=&r", make_ssa_name(uint64_type_node))
                         .input("er", amount));
        return {};
    }

    rare_path compare(gimple_seq *code, uint32_t word, tree value, const char *miss) override
    {
        rare_path rare = {make_ssa_name(boolean_type_node)};
        finish(code, assembly("cmpq %1, " + memory(word, 2))
                         .output("=@ccne", rare.condition)
                         .input("er", value));
        call(&rare.code, word, value, miss);
        return rare;
    }

    rare_path count_down(gimple_seq *code, uint32_t word, tree value, const char *sample) override
    {
        rare_path rare = {make_ssa_name(boolean_type_node)};
        finish(code, assembly("decl " + memory(word, 1, offsetof(abi_site, countdown)))
                         .output("=@ccs", rare.condition));
        call(&rare.code, word, value, sample);
        return rare;
    }

private:
    /* A word's address in asm syntax. The base is the asm's last operand, numbered `operand`. */
    std::string address(uint32_t word, int operand, size_t bytes = 0) const
    {
        const std::string offset = std::to_string(8 * size_t(word) + bytes);
        return base ? offset + "(%" + std::to_string(operand) + ")"
                    : UNIT_COUNTERS "+" + offset + "(%%rip)";
    }

    std::string memory(uint32_t word, int operand, size_t bytes = 0) const
    {
        return (base ? "" : "%%gs:") + address(word, operand, bytes);
    }

    void finish(gimple_seq *code, assembly instruction) const
    {
        if (base)
            instruction.input("r", base);
        gimple_seq_add_stmt(code, instruction.build());
    }

    void call(gimple_seq *code, uint32_t word, tree value, const char *name) const
    {
        finish(code, assembly("leaq " + address(word, 1) + ", %%r11\n\t" + skip_red_zone + "call " +
                              name + (base ? "_stub" : "_stub_gs"))
                         .input("a", value)
                         .clobber("r10")
                         .clobber("r11"));
    }

    tree base, received;
    bool unshared;
};

} // namespace

std::unique_ptr<emitter> make_gs_emitter()
{
    return std::make_unique<x86_emitter>(NULL_TREE, false, NULL_TREE);
}

std::unique_ptr<emitter> make_x86_emitter(bool unshared, tree received)
{
    return std::make_unique<x86_emitter>(create_tmp_reg(ptr_type_node, "shard"), unshared,
                                         received);
}

} // namespace arctally
