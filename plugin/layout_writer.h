/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hands out the words of a block of counters, and writes their layout (format/layout.h).
 * This knows nothing of GCC. */
#ifndef ARCTALLY_PLUGIN_LAYOUT_WRITER_H
#define ARCTALLY_PLUGIN_LAYOUT_WRITER_H

#include "plugin/flow.h"
#include "plugin/format.h"

#include <map>

namespace arctally {

enum class slot_kind { sums, bits, site };

class layout_writer {
public:
    /* Returns the word of each of the plan's chords. */
    std::vector<uint32_t> add_routine(const std::vector<flow_arc> &arcs, const flow_plan &plan);

    /* The first of `size` words for a counter. Inlined copies of its update share them. */
    uint32_t slot(gcc_counter counter, slot_kind kind, uint32_t size);

    uint32_t words() const { return word_count; }
    uint32_t sites() const { return site_count; }

    /* Empty if memory ran out. */
    std::string finish();

private:
    struct position {
        uint32_t object = 0, word = 0;
    };
    void write_target(writer *out, position &last, gcc_counter counter, unsigned flags);
    void write_targets(position &last, const std::vector<gcc_counter> &targets);

    encoder records, routine;
    std::vector<uint64_t> objects;
    std::map<uint64_t, uint32_t> object_numbers;
    std::map<std::pair<uint64_t, uint32_t>, uint32_t> slots;
    uint32_t word_count = 0, site_count = 0;
};

} // namespace arctally

#endif
