/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Keeps two of libgcov's names out of what a shared library exports. A module that is linked with
 * the library and with libgcov would take them from us, and then not write its counts before an exec.
 */
.globl __gcov_dump, __gcov_reset
.hidden __gcov_dump, __gcov_reset

.section .note.GNU-stack,"",%progbits
