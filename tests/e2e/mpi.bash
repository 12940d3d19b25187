# SPDX-License-Identifier: GPL-3.0-or-later
# Starts MPI jobs on this machine alone, whatever its network is like.

mpiexec_mpich() { # ARGUMENT...
    UCX_TLS=self,sm mpiexec.mpich -launcher fork -localhost 127.0.0.1 "$@"
}

mpiexec_openmpi() { # ARGUMENT...
    mpiexec.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated \
        --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader "$@"
}

wait_for_lines() { # COUNT FILE
    until [[ -e $2 ]] && (($(wc -l <"$2") >= $1)); do
        sleep 0.05
    done
}
