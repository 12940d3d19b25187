/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/layout_writer.h"

#include <algorithm>

namespace arctally {

void layout_writer::write_target(writer *out, position &last, gcc_counter counter, unsigned flags)
{
    const auto known = object_numbers.insert({counter.object, uint32_t(objects.size())});
    if (known.second)
        objects.push_back(counter.object);
    const uint32_t object = known.first->second;
    if (object != last.object)
        flags |= LAYOUT_NEW_OBJECT;
    const uint64_t folded = counter.word >= last.word ? 2 * uint64_t(counter.word - last.word)
                                                      : 2 * uint64_t(last.word - counter.word) - 1;
    writer_varint(out, folded << 2 | flags);
    if (object != last.object)
        writer_varint(out, object);
    last = {object, counter.word};
}

void layout_writer::write_targets(position &last, const std::vector<gcc_counter> &targets)
{
    for (const gcc_counter &target : targets)
        write_target(routine.get(), last, target,
                     &target == &targets.back() ? 0 : unsigned(LAYOUT_MORE_TARGETS));
}

std::vector<uint32_t> layout_writer::add_routine(const std::vector<flow_arc> &arcs,
                                                 const flow_plan &plan)
{
    std::vector<uint32_t> chord_words;
    if (plan.chords.empty())
        return chord_words;
    const uint32_t first_word = word_count;
    writer *out = routine.get();
    position last;
    writer_varint(out, plan.tree.size() + 1);
    writer_varint(out, plan.chords.size());
    for (const flow_plan::link &chord : plan.chords) {
        const flow_arc &arc = arcs[chord.arc];
        writer_varint(out, uint64_t(chord.from) << 2 | (arc.stamped ? LAYOUT_STAMPED : 0) |
                               (arc.targets.empty() ? 0 : LAYOUT_HAS_TARGETS));
        writer_varint(out, chord.to);
        write_targets(last, arc.targets);
        chord_words.push_back(word_count);
        word_count += arc.stamped ? 2 : 1;
    }
    for (auto link = plan.tree.rbegin(); link != plan.tree.rend(); ++link) {
        const uint32_t child = std::max(link->from, link->to);
        const uint32_t parent = std::min(link->from, link->to);
        writer_varint(out,
                      uint64_t(child - parent) << 1 | (link->to == parent ? LAYOUT_TO_PARENT : 0));
        write_targets(last, arcs[link->arc].targets);
    }
    writer_varint(records.get(), uint64_t(word_count - first_word) << 1);
    writer_blob(records.get(), span_of(routine.take()));
    return chord_words;
}

uint32_t layout_writer::slot(gcc_counter counter, slot_kind kind, uint32_t size)
{
    const auto known = slots.insert({{counter.object, counter.word}, word_count});
    if (known.second) {
        position start;
        writer_varint(records.get(), uint64_t(size) << 1 | LAYOUT_SLOT);
        write_target(records.get(), start, counter,
                     kind == slot_kind::bits ? unsigned(LAYOUT_HOLDS_BITS) : 0);
        word_count += size;
        site_count += kind == slot_kind::site;
    }
    return known.first->second;
}

std::string layout_writer::finish()
{
    writer *out = routine.get();
    writer_varint(out, LAYOUT_FORMAT);
    writer_varint(out, objects.size());
    for (const uint64_t id : objects)
        writer_u64(out, id);
    return routine.failed() || records.failed() ? "" : routine.take() + records.take();
}

} // namespace arctally
