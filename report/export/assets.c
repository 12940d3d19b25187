/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "report/export/assets.h"

#define FILE_BYTES(path) ".incbin \"" path "\"\n"
#define PAGE_FILE(name) FILE_BYTES("report/page/" name)
#define ASSET(name, contents)                                                        \
    __asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n" contents ".byte " \
            "0\n.popsection")

ASSET(asset_style, PAGE_FILE("style.css"));
ASSET(asset_script,
      PAGE_FILE("common.js") PAGE_FILE("names.js") PAGE_FILE("address.js") PAGE_FILE("table.js")
          PAGE_FILE("charts.js") PAGE_FILE("listing.js") PAGE_FILE("source.js")
              PAGE_FILE("tests.js") PAGE_FILE("coverage.js") PAGE_FILE("page.js"));

#ifdef D3_FILE
ASSET(asset_body, PAGE_FILE("body.html") FILE_BYTES(D3_NOTICE));
ASSET(asset_d3, FILE_BYTES(D3_FILE));
#else
ASSET(asset_body, PAGE_FILE("body.html"));
ASSET(asset_d3, "");
#endif
