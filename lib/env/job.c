/* SPDX-License-Identifier: GPL-3.0-or-later WITH GCC-exception-3.1 */
#include "env/job.h"

#include "base/number.h"
#include "base/system.h"
#include "store/path.h"

#include <sys/utsname.h>

/* The first that is set counts. MPI's come before the schedulers', since every rank that mpiexec
 * starts inherits the scheduler's rank of the batch script; and Flux's, since it is often
 * started inside another scheduler's job. */
static const char *const RANK_VARIABLES[] = {
    "OMPI_COMM_WORLD_RANK", "PMI_RANK",       "PMI_ID",       "PMIX_RANK",    "PALS_RANKID",
    "JSM_NAMESPACE_RANK",   "FLUX_TASK_RANK", "SLURM_PROCID", "PBS_VNODENUM", NULL,
};
static const char *const JOB_VARIABLES[] = {
    "FLUX_JOB_ID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "PMIX_NAMESPACE", NULL,
};
static const char *const STEP_VARIABLES[] = {"SLURM_STEP_ID", "LSB_JOBINDEX", NULL};

/* The variable's name goes to `name`. Empty if none is set. */
static const char *first_value(const struct environment *environment, const char *const *variables,
                               const char **name)
{
    for (; (*name = *variables); variables++) {
        const char *value = environment_setting(environment, *name);
        if (value)
            return value;
    }
    return "";
}

static int64_t find_rank(const struct environment *environment)
{
    const char *name, *text = first_value(environment, RANK_VARIABLES, &name), *rest = text;
    int64_t rank = decimal_read(&rest, INT32_MAX);
    if (rank >= 0 && !*rest)
        return rank;
    if (*text)
        environment->warn(0, "%s=%s is not a rank, so the counts are kept without one; unset it",
                          name, text);
    return -1;
}

const char *job_host(struct scratch *scratch)
{
    struct utsname system;
    return PATH_JOIN(scratch, SYSTEM(uname, &system) == 0 ? system.nodename : "");
}

bool job_identify(struct identity *identity, const struct environment *environment,
                  struct scratch *scratch)
{
    const char *name;
    identity->host = job_host(scratch);
    identity->job = PATH_JOIN(scratch, first_value(environment, JOB_VARIABLES, &name));
    identity->step = PATH_JOIN(scratch, first_value(environment, STEP_VARIABLES, &name));
    identity->rank = find_rank(environment);
    return identity->host && identity->job && identity->step;
}
