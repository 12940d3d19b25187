/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/use/training.h"

#include "plugin/use/watch.h"

namespace arctally {
namespace {

struct hashed_function {
    bool is_shared;
    std::vector<uint32_t> signatures, string_sites;
};

std::map<uint32_t, hashed_function> &hashed_functions()
{
    static std::map<uint32_t, hashed_function> by_ident;
    return by_ident;
}

void keep_hashes(watched_function &function)
{
    hashed_function &kept = hashed_functions()[function.ident];
    kept = {is_shared_function(function.decl), std::move(function.signatures), {}};
    for (const portable_site &site : function.sites)
        if (site.kind == COUNTER_AVERAGE)
            kept.string_sites.push_back(site.block);
}

} // namespace

void start_hashing_blocks()
{
    watch_profile_pass(keep_hashes);
}

std::string encode_block_hashes(uint32_t ident, uint32_t block_count, uint32_t source)
{
    const auto found = hashed_functions().find(ident);
    if (found == hashed_functions().end())
        return "";
    hashed_function &function = found->second;
    function.signatures.resize(block_count);
    for (uint32_t &block : function.string_sites)
        block = block < block_count ? block : uint32_t(GRAPH_ENTRY);
    const block_hashes hashes = {source,
                                 function.is_shared,
                                 block_count,
                                 function.signatures.data(),
                                 uint32_t(function.string_sites.size()),
                                 function.string_sites.data()};
    static encoder out;
    block_hashes_write(out.get(), &hashes);
    return out.take();
}

} // namespace arctally
