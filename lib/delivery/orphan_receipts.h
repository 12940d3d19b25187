/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Removes the side files of receipts (profile/receipts.h) that no .gcda names any more. */
#ifndef ARCTALLY_DELIVERY_ORPHAN_RECEIPTS_H
#define ARCTALLY_DELIVERY_ORPHAN_RECEIPTS_H

/* Looks at one folder, and not below it. A merge locks each side file until its .gcda names it, so
 * others may be at work there. In doubt, a file stays. */
void remove_orphan_receipts(const char *folder);

#endif
