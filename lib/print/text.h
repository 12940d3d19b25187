/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints profiles on stdout, as the gcov-dump of the GCC that made them would. */
#ifndef ARCTALLY_PRINT_TEXT_H
#define ARCTALLY_PRINT_TEXT_H

#include "profile/profile.h"

struct text_style {
    bool contents, positions, raw, stable; /* gcov-dump's -l, -p, -r and -s. */
    bool escape;                           /* Names, which gcov-dump prints as they are. */
};

/* These print up to the first record that is damaged. Judging the file is the caller's job. */
void text_gcda(const char *path, struct span file, const struct text_style *style);
void text_gcno(const char *path, struct span file, const struct text_style *style);

/* The parts of a .dyn or .dpi. An object looks like its .gcda, with names and every top-N value. */
void text_row(const char *path, const struct row *row);
void text_object(const char *path, const struct object *object, const struct text_style *style);

#endif
