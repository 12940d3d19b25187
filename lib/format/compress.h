/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Compression for the notes of a table, which every instrumented program carries.
 *
 * It is our own since the plugin and arctally-merge build with no library. It has no header to
 * speak of, so it pays on the few hundred bytes of a small object too. */
#ifndef ARCTALLY_FORMAT_COMPRESS_H
#define ARCTALLY_FORMAT_COMPRESS_H

#include "base/writer.h"

void compress_write(struct writer *writer, struct span plain);

/* False if the bytes are cut short or claim more than they can hold, or if memory ran out. Other
 * damage goes unnoticed, and gives other bytes. */
bool compress_read(struct span compressed, struct span *plain, struct scratch *scratch);

#endif
