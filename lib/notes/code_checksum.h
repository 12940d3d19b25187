/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A checksum of a source file's code, by which a report knows the file that was compiled.
 *
 * Comments and white space do not count, unless they move code to another line. So a new exclusion
 * mark, a change of line ends or a hit in a compiler cache leaves the counts valid. Files store
 * this checksum, so it must never change. */
#ifndef ARCTALLY_NOTES_CODE_CHECKSUM_H
#define ARCTALLY_NOTES_CODE_CHECKSUM_H

#include "base/cursor.h"

/* Never 0, which stands for a checksum that is not known. */
uint32_t code_checksum(struct span text);

#endif
