/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/foreign.h"

#include "format/dyn.h"

#include <string.h>

#define RAW_LLVM "this is an LLVM raw profile (.profraw); merge it with llvm-profdata"

/* Files that are often taken for profiles, by their magic numbers. */
static const struct {
    const char *start, *cause;
} OTHER_FORMATS[] = {
    {"\x81rforpl\xff", RAW_LLVM},
    {"\x81Rforpl\xff", RAW_LLVM},
    {"\xfflprofr\x81", RAW_LLVM},
    {"\xfflprofR\x81", RAW_LLVM},
    {"\xfflprofi\x81", "this is an LLVM indexed profile (.profdata); read it with llvm-profdata"},
    {"\177ELF", "this is a program or an object file, not a profile"},
    {"\x1f\x8b", "this is compressed with gzip; unpack it first"},
    {"nfcg", "this is a stream of .gcda files; unpack it with 'gcov-tool merge-stream'"},
    {"gcfn", "this is a stream of .gcda files; unpack it with 'gcov-tool merge-stream'"},
    {"version https://git-lfs", "this is a Git LFS pointer, not the profile; run 'git lfs pull'"},
    {"\211arcDPI\r\n",
     "its line ends were converted, as git does to text; it must be a binary file, so add "
     "'*.dpi binary' to .gitattributes and check it out again"},
    {MANIFEST_MAGIC, "this describes a build, and holds no counts; name the spool around it"},
};

const char *foreign_explain(struct span file)
{
    for (size_t i = 0; i < sizeof OTHER_FORMATS / sizeof *OTHER_FORMATS; i++) {
        size_t length = strlen(OTHER_FORMATS[i].start);
        if (file.size >= length && memcmp(file.bytes, OTHER_FORMATS[i].start, length) == 0)
            return OTHER_FORMATS[i].cause;
    }
    return NULL;
}
