# SPDX-License-Identifier: GPL-3.0-or-later
# MPI's compiler wrappers: every language is instrumented, with OpenMP too, and nothing is linked in.

run_mpich() { # COMMAND...
    UCX_TLS=self,sm mpiexec.mpich -launcher fork -localhost 127.0.0.1 -n 2 "$@"
}

run_openmpi() { # COMMAND...
    mpiexec.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated \
        --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader -n 2 "$@"
}

needed_libraries() { # PROGRAM
    readelf -d "$1" | grep -o 'Shared library.*' | grep -v ld-linux | sort
}

counts_on_ranks() { # MPI WRAPPER SOURCE FLAG...
    local compile=("$2.$1" -O2 -fopenmp "${@:4}")
    "${compile[@]}" "$DATA/threads/$3" -o plain
    arctally "${compile[@]}" -fprofile-generate -ftest-coverage -c "$DATA/threads/$3" -o app.o
    arctally "$2.$1" -fopenmp -fprofile-generate app.o -o app
    nm app.o >symbols
    assert_contains symbols __arctally_
    assert_eq "$(needed_libraries plain)" "$(needed_libraries app)" libraries
    "run_$1" ./app
    assert_calls 8000000 hot
}

for mpi in mpich openmpi; do
    define_test "${mpi}_c" counts_on_ranks "$mpi" mpicc ranks.c
    define_test "${mpi}_cxx" counts_on_ranks "$mpi" mpicxx ranks.c -x c++
    define_test "${mpi}_fortran" counts_on_ranks "$mpi" mpif90 ranks.f90 -fno-inline
done

# The plugin must fit the compiler behind the wrapper, however that was chosen.
follows_the_choice() { # SETTING WRAPPER OPTION...
    env "$1" arctally "${@:2}" --coverage "$DATA/cases/return_main.c" -o app
    ./app
    use_gcc "$(other_gcc)"
    assert_calls 1000 hot
}

define_test mpich_option follows_the_choice X= mpicc.mpich "-cc=$(other_gcc)"
define_test mpich_variable follows_the_choice "MPICH_CC=$(other_gcc)" mpicc.mpich
define_test openmpi_variable follows_the_choice "OMPI_CC=$(other_gcc)" mpicc.openmpi

# The other way round: the wrapper runs the launcher.
behind_wrapper() { # VARIABLE WRAPPER
    env "$1=arctally gcc" "$2" --coverage "$DATA/cases/return_main.c" -o app
    nm app >symbols
    assert_contains symbols __arctally_
    ./app
    assert_calls 1000 hot
}

define_test behind_mpich behind_wrapper MPICH_CC mpicc.mpich
define_test behind_openmpi behind_wrapper OMPI_CC mpicc.openmpi
