# SPDX-License-Identifier: GPL-3.0-or-later
# The recipes of docs/clusters.md, on a Slurm of one node that has a network of its own.
# Slurm's shortest time limit is a minute, so this is for the full run.

time_limit 400

start_slurm() {
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # getaddrinfo wants one besides 127.0.0.1.
    mkdir state node
    export SLURM_CONF=$PWD/slurm.conf
    cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
MpiDefault=pmi2
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
KillWait=2
MailProg=/bin/true
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/node
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16
PartitionName=all Nodes=localhost Default=YES
END
    /usr/sbin/slurmctld -D >slurmctld.log 2>&1 &
    /usr/sbin/slurmd -D >slurmd.log 2>&1 &
    until [[ $(sinfo -ho %t) == idle ]]; do
        sleep 1
    done
}

# Makes shared/NAME or local/NAME of the manual's code block that has a comment `# NAME`.
prepare_recipe() { # FOLDER NAME
    mkdir "$1"
    awk -v RS='```(sh)?\n' -v comment="# $2" 'index($0, comment)' "$ROOT/docs/clusters.md" >"$1/$2"
    printf '#!/bin/sh\ntrap "" TERM\nexec %q wait\n' "$PWD/ranks" >"$1/app"
    chmod +x "$1/app"
}

assert_recipe_worked() { # FOLDER
    cat "$1"/slurm-*.out >log
    assert_contains log 'DUE TO TIME LIMIT'
    assert_contains log 'merged 8 files, skipped 0'
    arctally-dump "$1/all.dpi" >rows
    assert_eq '0 1 2 3 4 5 6 7' "$(grep -oP 'rank=\K\d+' rows | xargs)" ranks
    assert_eq 8 "$(grep -c 'job=.[1-3].*step=.0' rows)" "the rows with a job and a step"
    arctally-merge -q "$1/all.dpi"
    assert_calls 8000 hot ranks-mpi.gcda
    rm ranks-mpi.gcda
}

run_recipes() {
    export PATH=$BUILD/tests/mpich:$PATH UCX_TLS=self,sm minutes=1
    arctally mpicc.mpich -O2 -fprofile-generate -ftest-coverage "$DATA/cases/mpi.c" -o ranks
    start_slurm
    prepare_recipe shared submit.sh
    prepare_recipe local job.sh
    (cd shared && sh -e submit.sh)
    (cd local && sbatch --ntasks=8 --time=$((minutes + 5)) job.sh)
    while [[ $(squeue -h) ]]; do
        sleep 1
    done
    assert_recipe_worked shared
    assert_recipe_worked local
}

# The daemons end with the pid namespace.
in_own_cluster() {
    local isolated=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    "${isolated[@]}" true 2>/dev/null || skip "slurmd needs root, and namespaces to keep it apart"
    "${isolated[@]}" "$ROOT/tests/harness/one" "${BASH_SOURCE[0]}" run_recipes
}

if is_full_run; then
    define_test jobs_that_hit_their_time_limit in_own_cluster
fi
