/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notices a build folder that was moved, for which a merge would fill a new folder in the old
 * place. */
#ifndef ARCTALLY_DELIVERY_MOVED_BUILD_H
#define ARCTALLY_DELIVERY_MOVED_BUILD_H

#include "cli/operands.h"

/* A malloc'ed message, if the folder of this .gcda is missing and its object file lies below the
 * current folder, a folder operand, or the folder around one. Else null. */
char *moved_build_find(const char *gcda_path, const struct operands *operands);

#endif
