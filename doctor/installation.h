/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks the tree that this command stands in, by building a sample with each compiler. */
#ifndef ARCTALLY_DOCTOR_INSTALLATION_H
#define ARCTALLY_DOCTOR_INSTALLATION_H

#include "cli/words.h"

/* With no compilers named: gcc, which must work, and the other usual drivers that are on PATH. */
void installation_check(const struct words *compilers);

#endif
