/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/tag.h"

#include "plugin/trees.h"

namespace arctally {
namespace {

const char id_attribute[] = "arctally id";

/* The tag must lie between a function's alignment and its label. The one hook that GCC calls there
 * is that for -fpatchable-function-entry. So the function is made to seem to want one more no-op
 * there. */
void (*print_target_area)(FILE *, unsigned HOST_WIDE_INT, bool);
enum { no_tag, before_label, after_label } stage;
uint32_t pending_id;

unsigned alignment_of(function *fun)
{
    unsigned alignment = std::max<unsigned>(DECL_ALIGN_UNIT(fun->decl), 8);
    if (optimize_function_for_speed_p(fun))
        alignment = std::max(alignment, 1U << align_functions.levels[0].log);
    return alignment;
}

void print_area(FILE *file, unsigned HOST_WIDE_INT size, bool record)
{
    if (stage == before_label) {
        /* Repeated, to keep the function aligned with bytes that disassemble cleanly. */
        fprintf(file, "\t.rept %u\n\t.4byte %u, %u\n\t.endr\n", alignment_of(cfun) / 8, ABI_TAG,
                pending_id);
        crtl->patch_area_size--;
        crtl->patch_area_entry--;
        stage = after_label;
        size--;
    } else if (stage == after_label) {
        record = crtl->patch_area_entry == 0;
    }
    if (size)
        print_target_area(file, size, record);
}

} // namespace

void request_tag(tree function, uint32_t profile_id)
{
    add_attribute(function, id_attribute, {profile_id});
}

void prepare_tag(function *fun)
{
    stage = no_tag;
    const std::vector<uint64_t> id = attribute_numbers(fun->decl, id_attribute);
    cgraph_node *node = cgraph_node::get(fun->decl);
    if (id.empty() || !node || node->only_called_directly_p())
        return;
    if (!print_target_area) {
        print_target_area = targetm.asm_out.print_patchable_function_entry;
        targetm.asm_out.print_patchable_function_entry = print_area;
    }
    stage = before_label;
    pending_id = static_cast<uint32_t>(id[0]);
    crtl->patch_area_size++;
    crtl->patch_area_entry++;
}

} // namespace arctally
