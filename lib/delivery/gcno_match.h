/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compares an object with the .gcno of the same name, which tells what was compiled there last. */
#ifndef ARCTALLY_DELIVERY_GCNO_MATCH_H
#define ARCTALLY_DELIVERY_GCNO_MATCH_H

#include "profile/index.h"
#include "profile/object.h"

struct gcno_summary {
    struct span file; /* Empty if there is no .gcno to go by. */
    uint32_t version, stamp;
    int64_t compiled;
    bool is_indexed;
    struct index functions; /* From an ident to the function's checksums. */
};

/* The .gcno that belongs to a .gcda, in the scratch. */
char *gcno_path_for(const char *gcda_path, struct scratch *scratch);

/* The scratch holds the file. End with gcno_summary_free. */
struct gcno_summary gcno_summary_read(const char *gcno_path, struct scratch *scratch);

/* Whether it has all the object's functions, unchanged. gcov then accepts the object's counts, once
 * their .gcda has the stamp of the .gcno. */
bool gcno_matches(struct gcno_summary *gcno, const struct object *object);

/* The newer build of the two. `other` is passed over if the .gcno shows that its source was changed
 * and compiled again. `newest` may be null, and so may the result. */
const struct object *gcno_newer_of(struct gcno_summary *gcno, const struct object *newest,
                                   const struct object *other);

void gcno_summary_free(struct gcno_summary *gcno);

#endif
