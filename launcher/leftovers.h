/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Before a compilation that reads .gcda files, adds to them what killed runs have left. */
#ifndef LAUNCHER_LEFTOVERS_H
#define LAUNCHER_LEFTOVERS_H

#include "launcher/plan.h"

/* What cannot be added gets a warning, and the compilation goes on. */
void deliver_leftovers(const struct plan *plan);

#endif
