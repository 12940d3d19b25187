/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A portable profile, from its bytes to the counts that GCC would get. Few mutations survive zlib,
 * so an input with no magic number is taken for the plain columns of one part. */
#include "plugin/use/fitting.h"

#include <algorithm>
#include <cstdlib>
#include <zlib.h>

namespace arctally
{
extern "C" {
#include "cli/memory.h"
#include "portable/part.h"
#include "profile/dpi.h"
}

namespace
{

const char source[] = "a.c";

bool read_columns(span columns, portable_sum &sum)
{
    std::vector<uint8_t> stream(compressBound(columns.size));
    uLongf size = stream.size();
    compress2(stream.data(), &size, columns.bytes, columns.size, Z_NO_COMPRESSION);
    writer bytes = {};
    bytes.scratch = &sum.scratch;
    writer_string(&bytes, source);
    writer_varint(&bytes, false);
    writer_signed(&bytes, 1);
    writer_signed(&bytes, 1);
    writer_varint(&bytes, columns.size);
    writer_bytes(&bytes, stream.data(), size);

    cursor reader = cursor_over(writer_span(&bytes));
    portable_part part;
    if (!portable_part_read(&reader, &part, &sum.scratch))
        return false;
    portable_sum_add_unit(&sum, {part.source, part.summary});
    for (uint32_t i = 0; i < part.function_count; i++)
        portable_sum_add_function(&sum, &part.functions[i]);
    return true;
}

/* A loop around a branch, with a value site and a call of the unit's last function. Its blocks
 * borrow the signatures of a profiled function, so that some are paired. */
current_function edit_of(const portable_function &profiled, const char *name, uint32_t callee)
{
    current_function function;
    function.name = name;
    function.arcs = {{0, 2, false, false}, {2, 3, true, false},  {2, 6, true, false},
                     {3, 4, true, false},  {3, 5, false, false}, {4, 5, true, false},
                     {4, 1, false, true},  {5, 2, false, false}, {6, 1, false, false}};
    function.probabilities = {1, 0.9, 0.1, 0.5, 0.5, 1, 0, 1, 1};
    function.estimates = {{}, {}, {10, 2, 1}, {9, 2, 1}, {4.5, 2, 1}, {9, 2, 1}, {}};
    function.signatures.resize(function.estimates.size());
    std::copy_n(profiled.signatures,
                std::min<size_t>(profiled.graph.block_count, function.signatures.size()),
                function.signatures.begin());
    function.sites = {{COUNTER_TOPN, 4, {}, 0, nullptr}};
    function.calls = {{4, callee}};
    return function;
}

void check_counts(const current_function &function, const transfer &carried)
{
    std::vector<int64_t> surplus(function.signatures.size());
    for (size_t i = 0; i < carried.counts.size(); i++) {
        surplus[function.arcs[i].from] -= carried.counts[i];
        surplus[function.arcs[i].to] += carried.counts[i];
        if (carried.counts[i] < 0 && !function.arcs[i].fake)
            abort();
    }
    if (std::any_of(surplus.begin() + GRAPH_EXIT + 1, surplus.end(),
                    [](int64_t left) { return left != 0; }))
        abort();
}

void fit_edits(portable_file &file, const portable_sum &sum, scratch &memory)
{
    const uint32_t count = uint32_t(std::min<size_t>(sum.function_count, 4));
    std::vector<current_function> functions;
    for (uint32_t i = 0; i < count; i++)
        functions.push_back(edit_of(sum.functions[i], sum.functions[i].name, count));
    if (count)
        functions.push_back(edit_of(sum.functions[0], "new", count));
    profile_lookup lookup(file, memory);
    const unit_fit fit = fit_unit(functions, std::string("/") + source, lookup, memory);
    for (size_t i = 0; i < functions.size(); i++)
        check_counts(functions[i], fit.functions[i].carried);
}

/* Scales the sum, and merges it with its own file. What is written must be readable. */
void merge_and_fit(portable_sum &sum)
{
    if (!sum.function_count)
        return;
    portable_sum_settle(&sum);
    portable_sum_scale(&sum, 3, 2, true);
    writer bytes = {};
    bytes.scratch = &sum.scratch;
    portable_file file;
    if (!portable_write(&bytes, &sum) || !portable_open(&file, writer_span(&bytes)) ||
        !portable_read_all(&file, &sum))
        abort();
    portable_sum_settle(&sum);
    fit_edits(file, sum, sum.scratch);
}

} // namespace

extern "C" void fuzz(span input, scratch *memory);

extern "C" void fuzz(span input, scratch *memory)
{
    fit_record record;
    for (span rest = input; fit_record_find(&rest, &record, memory);)
        continue;

    portable_sum sum = {};
    sum.scratch = heap_scratch();
    portable_file file;
    if (!dpi_is_portable(input)) {
        if (read_columns(input, sum))
            merge_and_fit(sum);
    } else if (portable_open(&file, input) && portable_read_all(&file, &sum)) {
        fit_edits(file, sum, *memory);
        merge_and_fit(sum);
    }
    portable_sum_free(&sum);
}

} // namespace arctally
