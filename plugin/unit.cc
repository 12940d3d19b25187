/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/unit.h"

#include "plugin/trees.h"

namespace arctally {

unit &current_unit()
{
    static unit only;
    return only;
}

void write_unit()
{
    unit &counters = current_unit();
    const uint32_t words = counters.layout.words();
    if ((!words && !counters.uses_base) || !asm_out_file)
        return;
    const std::string layout = counters.layout.finish();
    if (layout.empty())
        fatal_error(UNKNOWN_LOCATION, "arctally: out of memory");

    FILE *out = asm_out_file;
    fprintf(out,
            "\t.pushsection " ABI_COUNTERS_SECTION ",\"aw\",%%nobits\n"
            "\t.balign 8\n" UNIT_COUNTERS ":\n\t.zero %" PRIu64 "\n\t.popsection\n",
            uint64_t(words) * sizeof(uint64_t));
    fprintf(out,
            "\t.pushsection " ABI_UNITS_SECTION ",\"%s\"\n\t.balign 8\n"
            "\t.4byte " UNIT_COUNTERS " - ., %u\n\t.4byte .Larctally_layout - ., %zu\n"
            "\t.4byte %u, %d\n\t.popsection\n",
            retained_section_flags(), words, layout.size(), counters.layout.sites(),
            counters.uses_gs ? ABI_UNIT_USES_GS : 0);
    fputs("\t.pushsection " ABI_TABLES_SECTION ",\"a\"\n", out);
    if (counters.uses_gs)
        fputs("\t.hidden " ABI_EXECUTABLE_SYMBOL "\n\t.4byte " ABI_EXECUTABLE_SYMBOL " - .\n", out);
    fprintf(out, ".Larctally_layout:\n%s\t.popsection\n", data_directives(layout).c_str());
    if (counters.uses_base)
        fprintf(out,
                "\t.pushsection .data.rel.ro.local,\"aw\"\n\t.balign 8\n" UNIT_BASE ":\n"
                "\t.8byte " UNIT_COUNTERS " + %#" PRIx64 "\n\t.popsection\n",
                ABI_ATTACHED);
}

} // namespace arctally
