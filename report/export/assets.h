/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The fixed parts of the page, which the assembler takes from their files. */
#ifndef ARCTALLY_REPORT_ASSETS_H
#define ARCTALLY_REPORT_ASSETS_H

extern const char asset_style[], asset_body[], asset_script[];

/* Empty if D3 was not installed when this was built. */
extern const char asset_d3[];

#endif
