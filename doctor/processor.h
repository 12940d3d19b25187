/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Says whether code was compiled for a newer processor than this one. Only x86-64 is judged. */
#ifndef ARCTALLY_DOCTOR_PROCESSOR_H
#define ARCTALLY_DOCTOR_PROCESSOR_H

#include "doctor/units.h"

void processor_check(const struct units *units);

#endif
