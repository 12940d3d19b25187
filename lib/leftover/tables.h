/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Gets the manifest of a leftover, from the file itself or from its program. Async-signal-safe. */
#ifndef ARCTALLY_LEFTOVER_TABLES_H
#define ARCTALLY_LEFTOVER_TABLES_H

#include "format/dyn.h"

/* `path` is the leftover's. Returns 0, ENOMEM, or one of the last three errors of leftover_open.
 * Damage goes to the cursor that opened the file. */
int leftover_read_tables(struct cursor *cursor, const struct dyn *dyn, const char *path,
                         struct manifest *manifest, struct scratch *scratch);

#endif
