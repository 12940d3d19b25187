/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
/* Where a process runs: its host, and its place in a batch job or an MPI program. */
#ifndef ARCTALLY_ENV_JOB_H
#define ARCTALLY_ENV_JOB_H

#include "env/environment.h"
#include "format/identity.h"

/* The texts of these are copied into the scratch. */

/* Null when memory has run out. */
const char *job_host(struct scratch *scratch);

/* Fills in the host, job, step and rank. False when memory has run out. */
bool job_identify(struct identity *identity, const struct environment *environment,
                  struct scratch *scratch);

#endif
