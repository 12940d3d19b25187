/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* The first object of each link that gets the runtime. All its sections are empty. */

/* Of several COMDAT groups of one name, the linker keeps the first. So this one discards the copies
 * of the runtime that libtool's objects carry. */
.section .text.arctally,"axG",%progbits,__arctally_runtime,comdat

/* A module may have no object of ours, and mold then fails to resolve these sections' bounds. */
.section arctally_objects,"a"
.section arctally_units,"a"
.section arctally_counters,"aw",%nobits

.section .note.GNU-stack,"",%progbits
