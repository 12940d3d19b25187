/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The names that people know C++ functions by. */
#ifndef ARCTALLY_REPORT_DEMANGLE_H
#define ARCTALLY_REPORT_DEMANGLE_H

/* Malloc'ed. Any other symbol is copied as it is. */
char *demangle(const char *symbol);

#endif
