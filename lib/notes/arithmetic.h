/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes version 1 of the notebook, which the files of arctally 0.1.0 hold. Nothing writes it. */
#ifndef ARCTALLY_NOTES_ARITHMETIC_H
#define ARCTALLY_NOTES_ARITHMETIC_H

#include "base/cursor.h"
#include "base/scratch.h"

/* False if the bytes are cut short or claim more than they can hold, or if memory ran out. Other
 * damage goes unnoticed, and gives other bytes. */
bool arithmetic_decode(struct span packed, struct span *plain, struct scratch *scratch);

#endif
