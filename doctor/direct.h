/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks the .gcda files that modules without a spool write, and their folders. */
#ifndef ARCTALLY_DOCTOR_DIRECT_H
#define ARCTALLY_DOCTOR_DIRECT_H

#include "doctor/libraries.h"

void direct_check(const struct program *program);

/* Finds objects that share one .gcda, which loses counts in either mode. */
void direct_check_names(const struct program *program);

#endif
