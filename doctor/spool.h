/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Checks each spool that the program's modules write to, and the files in it. */
#ifndef ARCTALLY_DOCTOR_SPOOL_H
#define ARCTALLY_DOCTOR_SPOOL_H

#include "doctor/libraries.h"

void spools_check(const struct program *program);

#endif
