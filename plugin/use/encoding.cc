/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/encoding.h"

#include <algorithm>

namespace arctally {
namespace {

/* GCC takes a later place in the order of first runs for damage. */
const int64_t latest_first_run = INT32_MAX / 2 - 1;

std::string bytes_of(const writer &written)
{
    return {written.bytes, written.bytes + written.size};
}

table_function head_of(const current_function &function)
{
    table_function head = {};
    head.ident = function.ident;
    head.lineno_checksum = function.lineno_checksum;
    head.cfg_checksum = function.cfg_checksum;
    for (const graph_arc &arc : function.arcs)
        head.words[COUNTER_ARCS] += arc.counted;
    for (const portable_site &site : function.sites)
        head.words[site.kind] += portable_site_words(site.kind);
    head.words[COUNTER_FIRST_RUN] = 1;
    return head;
}

void put_counts(const current_function &function, const function_fit &fit, table_function place,
                tally &counts, scratch &memory)
{
    int64_t *words = tally_words(&counts, &memory);
    for (size_t i = 0; i < function.arcs.size(); i++)
        if (function.arcs[i].counted)
            words[place.first[COUNTER_ARCS]++] = fit.carried.counts[i];
    for (const portable_site &site : fit.carried.sites) {
        uint32_t &word = place.first[site.kind];
        for (uint32_t i = 0; i < site.value_count; i++)
            tally_append(&counts, {word, site.values[i].value, site.values[i].count}, &memory);
        for (uint32_t i = 0; i < portable_site_words(site.kind); i++)
            words[word++] = site.words[i];
    }
    words[place.first[COUNTER_FIRST_RUN]] = std::min(fit.first_run, latest_first_run);
}

} // namespace

std::string encode_gcda(const std::vector<current_function> &functions, const unit_fit &fit,
                        uint32_t gcov_version, scratch &memory)
{
    std::vector<size_t> counted;
    std::vector<table_function> heads;
    for (size_t i = 0; i < functions.size(); i++) {
        if (fit.functions[i].has_counts()) {
            counted.push_back(i);
            heads.push_back(head_of(functions[i]));
        }
    }
    if (heads.empty())
        return "";

    table described = {};
    described.gcov_version = gcov_version;
    described.kinds = (1U << (COUNTER_FIRST_RUN + 1)) - 1;
    described.gcda_path = "";
    described.function_count = uint32_t(heads.size());
    writer table_bytes = {}, file = {};
    table_bytes.scratch = file.scratch = &memory;
    table_write(&table_bytes, &described, heads.data());
    cursor reader = cursor_over(writer_span(&table_bytes));
    if (!table_read(&reader, &described))
        return "";

    tally counts = {};
    counts.shape = described.shape;
    for (auto walk = table_walk(&described); table_next(&walk);) {
        const size_t number = counted[walk.function.number];
        put_counts(functions[number], fit.functions[number], walk.function, counts, memory);
    }
    tally_normalise(&counts);
    file.big_endian = GCDA_NATIVE_BIG_ENDIAN;
    gcda_write(&file, &described, &counts, fit.summary, {});
    return bytes_of(file);
}

std::string encode_fit_record(const std::vector<current_function> &functions, const unit_fit &fit,
                              uint64_t profile_id, scratch &memory)
{
    fit_record record = {};
    record.profile_id = profile_id;
    for (const current_function &function : functions)
        record.unit_hash += checksum(span_of(function.name));
    std::vector<fit_use> uses;
    for (const function_fit &function : fit.functions) {
        if (function.is_exact())
            record.exact++;
        else if (function.has_counts() && function.donor.function)
            record.matched++;
        else
            record.estimated++;
        uses.insert(uses.end(), function.uses.begin(), function.uses.end());
    }
    std::stable_sort(uses.begin(), uses.end(), [](const fit_use &a, const fit_use &b) {
        return a.part != b.part ? a.part < b.part : a.function < b.function;
    });
    record.use_count = uint32_t(uses.size());
    record.uses = uses.data();
    writer bytes = {};
    bytes.scratch = &memory;
    fit_record_write(&bytes, &record);
    return bytes_of(bytes);
}

} // namespace arctally
