/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists what is instrumented in a module, by whom, and what is not. */
#ifndef ARCTALLY_DOCTOR_SOURCES_H
#define ARCTALLY_DOCTOR_SOURCES_H

#include "doctor/libraries.h"
#include "doctor/units.h"

void sources_check(const struct program *program, const struct module *module,
                   const struct units *units);

#endif
