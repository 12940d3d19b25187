/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The C library of formats, in our namespace: GCC has a `struct graph` of its own. */
#ifndef ARCTALLY_PLUGIN_FORMAT_H
#define ARCTALLY_PLUGIN_FORMAT_H

#include <cstddef>
#include <cstdint>
#include <string>

namespace arctally {

/* In C a function may share its name with a struct. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
extern "C" {
#include "base/checksum.h"
#include "base/pages.h"
#include "cli/names.h"
#include "format/abi.h"
#include "format/gcno.h"
#include "format/graph.h"
#include "format/layout.h"
#include "notes/code_checksum.h"
#include "notes/decisions.h"
#include "notes/notes.h"
#include "portable/any_dpi.h"
#include "portable/fit_record.h"
}
#pragma GCC diagnostic pop

/* A writer that owns its memory. */
class encoder {
public:
    encoder()
    {
        memory.source = &pages_source;
        out.scratch = &memory;
    }
    encoder(const encoder &) = delete;
    encoder &operator=(const encoder &) = delete;
    ~encoder() { scratch_release(&memory); }

    writer *get() { return &out; }
    bool failed() const { return out.failed; }

    /* What was written since the last call. */
    std::string take()
    {
        std::string bytes(out.bytes, out.bytes + out.size);
        out.size = 0;
        return bytes;
    }

private:
    scratch memory = {};
    writer out = {};
};

inline span span_of(const std::string &bytes)
{
    return {reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size()};
}

} // namespace arctally

#endif
