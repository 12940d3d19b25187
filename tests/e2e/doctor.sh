# SPDX-License-Identifier: GPL-3.0-or-later
# arctally-doctor: each cause of a missing profile is found, and a sound program has no problem.

# shellcheck source=tests/faults/faults.bash
source "$ROOT/tests/faults/faults.bash"

MAIN=$DATA/cases/return_main.c

build_app() { # [ARGUMENT...]
    arctally gcc --coverage "$MAIN" "$@" -o app
}

write_sources() {
    echo 'int in_c(int x) { return x + 1; }' >part.c
    echo 'int in_cxx(int x) { return x + 2; }' >piece.cc
    printf 'subroutine in_fortran()\nend\n' >solver.f90
    echo 'int table[] = {1, 2};' >data.c
}

assert_remedies() {
    assert_empty stderr
    assert_eq "$(count_matches stdout '^(problem|note): ')" "$(count_matches stdout '^  remedy: .')" remedies
}

assert_sound() { # COMMAND...
    assert_status 0 "$@"
    assert_remedies
    assert_contains stdout 'No problems found.'
}

# assert_problem REGEX COMMAND...: it is the only one.
assert_problem() {
    assert_status 1 "${@:2}"
    assert_remedies
    assert_matches stdout "^problem: .*$1"
    assert_matches stdout '^1 problem found'
}

test_sound_program_is_not_run() {
    build_app -g
    assert_sound arctally-doctor app
    assert_matches stdout "arctally +$MAIN"
    assert_matches stdout 'none +/.*libc.so'
    assert_contains stdout "$PWD: 1 object, writable, locks work"
    assert_matches stdout '^note: .*app-return_main.gcda does not exist'
    assert_eq 'app app-return_main.gcno stderr stdout' "$(find . -mindepth 1 -printf '%P\n' | sort | xargs)"

    ./app
    ./app
    assert_sound strace -fo trace -e trace=execve arctally-doctor app
    assert_contains stdout '1 of this build, 0 of another'
    assert_matches stdout 'runs +2,'
    assert_lacks stdout '^note'
    assert_eq 2 "$(count_matches trace 'execve\(')" 'programs run'
    assert_matches trace 'execve\("[^"]*/ld-linux'
    assert_eq 2 "$(runs_of app-return_main.gcda)"
}

# Code that a compiler wrapper, or a build system, left out.
left_out() { # FLAG...
    write_sources
    gfortran "$@" -c solver.f90
    g++ "$@" -c piece.cc
    gcc "$@" -c data.c
    build_app "$@" data.o solver.o
    assert_problem 'Fortran code that is not instrumented: .*solver.f90' arctally-doctor app
    assert_matches stdout "remedy: .*FC='arctally gfortran'"
    build_app "$@" data.o piece.o
    assert_problem 'C\+\+ code that is not instrumented: .*piece.cc' arctally-doctor app

    arctally gfortran --coverage "$@" -c solver.f90
    arctally g++ --coverage "$@" -c piece.cc -o other_name.o
    build_app "$@" data.o solver.o other_name.o
    assert_sound arctally-doctor app
    assert_matches stdout 'arctally +/.*solver.f90'
}

define_test left_out left_out -g
define_test left_out_without_debug_information left_out
define_test left_out_with_split_debug_information left_out -g -gsplit-dwarf -gno-record-gcc-switches
define_test left_out_with_lto left_out -g -flto -fdebug-prefix-map=/=/elsewhere/

test_static_program_with_the_plugin_alone() {
    printf 'print *, 1\nend\n' >main.f90
    # shellcheck disable=SC2046 # It prints several words.
    gfortran -g -static -fplugin="$(arctally --print-plugin gfortran)" main.f90 \
        $(arctally --print-libs gfortran) -o app
    assert_sound arctally-doctor app
    assert_lacks stdout '^  none'
}

test_what_is_meant_to_have_no_counters() {
    write_sources
    echo 'int cxx_table[] = {1, 2};' >data.cc
    g++ -g -c data.cc
    build_app -g -fsanitize=address -fprofile-exclude-files=part.c part.c data.o
    assert_sound arctally-doctor app
    assert_eq "none $PWD/part.c" "$(grep '^  none' stdout | grep -v '\.so' | xargs)"
}

test_not_instrumented() {
    arctally gcc -g "$MAIN" -o app
    assert_problem 'nothing in app is instrumented' arctally-doctor app
    assert_matches stdout "none +$MAIN"
}

test_libgcov() {
    write_sources
    gcc --coverage -s "$MAIN" -o app
    ./app
    ARCTALLY_DIR=spool assert_problem 'app is linked with libgcov' arctally-doctor app
    assert_matches stdout "libgcov +$PWD/app-return_main.gcda"
    assert_contains stdout '1 of this build'

    gcc -g --coverage -c part.c
    build_app -g part.o
    ARCTALLY_DIR=spool ./app
    ARCTALLY_DIR=spool assert_sound arctally-doctor app
    assert_matches stdout "libgcov +$PWD/part.c"
    assert_matches stdout '^note: app has 1 object compiled without the plugin'
    assert_contains stdout '1 of this build'
}

test_stripped_program() {
    arctally --dir="$PWD/inside" gcc -g --coverage "$MAIN" -o app
    strip app
    ./app
    assert_sound arctally-doctor app
    assert_matches stdout "arctally +$MAIN"
    assert_contains stdout 'the file is stripped'
    assert_contains stdout "spool mode, in $PWD/inside (compiled in)"
    assert_contains stdout '1 of this build'
}

test_libraries() {
    write_sources
    mkdir lib
    arctally gcc --coverage -shared -fPIC part.c -o lib/libours.so
    gcc -shared -fPIC data.c -Wl,--no-as-needed -Llib -lours "-Wl,-rpath,\$ORIGIN" -o lib/libplain.so
    g++ --coverage -shared -fPIC piece.cc -o loaded.so
    gcc "$MAIN" -Wl,--no-as-needed -Llib -lplain -o app
    assert_status 1 arctally-doctor app
    assert_matches stdout '^problem: .*cannot start here.*app needs libplain.so'

    export LD_LIBRARY_PATH=lib
    assert_sound arctally-doctor app
    assert_matches stdout 'arctally +lib/libours.so'
    assert_matches stdout '^note: lib/libplain.so is not instrumented'
    assert_matches stdout '^note: only libraries of app are instrumented'
    assert_problem 'loaded.so is linked with libgcov' arctally-doctor app loaded.so
}

test_node_with_an_older_library() {
    write_sources
    echo 'int in_c(int); int use(void) { return in_c(1); }' >user.c
    echo 'NEW { in_c; };' >new.map
    echo 'OLD { in_c; };' >old.map
    gcc -shared -fPIC part.c -Wl,--version-script=new.map -o libpart.so
    build_app user.c -L. -lpart "-Wl,--disable-new-dtags,-rpath,\$ORIGIN"
    assert_sound arctally-doctor app
    gcc -shared -fPIC part.c -Wl,--version-script=old.map -o libpart.so
    assert_status 1 ./app
    assert_problem 'too old: .*libpart.so: version .NEW. not found' arctally-doctor app
}

test_node_with_an_older_processor() {
    [[ $(uname -m) == x86_64 ]] || skip "only x86-64 processors are judged"
    local doctor=("$BUILD/bin/arctally-doctor" app)
    build_app -g
    assert_sound qemu-x86_64 -cpu core2duo "${doctor[@]}"
    build_app -g -march=haswell
    assert_problem 'for a processor with avx2' qemu-x86_64 -cpu core2duo "${doctor[@]}"
    build_app -g -march=core2 -msse4.2
    assert_problem 'for a processor with sse4.2' qemu-x86_64 -cpu core2duo "${doctor[@]}"
    assert_sound qemu-x86_64 -cpu Nehalem "${doctor[@]}"
}

test_two_objects_with_one_file_name() {
    mkdir a b
    echo 'int one(void) { return 1; }' >a/same.c
    echo 'int two(void) { return 2; }' >b/same.c
    build_app a/same.c b/same.c
    assert_problem "two objects share $PWD/app-same.gcda" arctally-doctor app
}

test_shared_disk_without_locks() {
    build_app
    assert_problem 'locks do not work' poor_system locks-lie arctally-doctor app
    assert_problem 'locks do not work' poor_system locks-fail arctally-doctor app
    ARCTALLY_DIR=spool assert_sound poor_system locks-fail arctally-doctor app
    assert_contains stdout 'can be made, locks do not work, mappings work'

    ./app
    poor_system locks-fail ./app
    assert_problem 'left counts in .dyn files' arctally-doctor app
    arctally-merge .
    assert_sound arctally-doctor app
}

test_spool_without_mappings() {
    build_app
    ARCTALLY_DIR=spool assert_problem 'cannot be mapped' \
        poor_system no-map arctally-doctor app
}

test_network_file_system() {
    build_app
    assert_sound poor_system nfs arctally-doctor app
    assert_matches stdout '^note: the .gcda files are on NFS, where a lock may hold on one node'
    ARCTALLY_DIR=$PWD assert_sound poor_system nfs arctally-doctor app
    assert_matches stdout '^note: .* is on NFS, so a node that fails loses'
}

test_unwritable_places() {
    build_app
    mkdir -m 555 closed
    touch file
    ARCTALLY_DIR=closed/spool assert_problem 'closed/spool cannot be written: closed: Permission' \
        unprivileged arctally-doctor app
    PROF_DIR="file" assert_problem 'file cannot be written: file: Not a directory' arctally-doctor app
    GCOV_PREFIX=$PWD/closed assert_problem "cannot be written in $PWD/closed: Permission" \
        unprivileged arctally-doctor app
    ./app
    chmod a-w ./*.gcda
    assert_problem 'return_main.gcda is not writable' unprivileged arctally-doctor app
}

test_places_are_the_runtimes() {
    build_app
    export NAME='a*b'
    GCOV_PREFIX="$PWD/moved/%p" GCOV_PREFIX_STRIP=2 bash -c './app && arctally-doctor app' >stdout
    assert_contains stdout '1 of this build'
    export ARCTALLY_DIR="$PWD/%h/%q{NAME}-%p%q{UNSET}"
    ./app
    ./app
    assert_sound arctally-doctor app
    assert_contains stdout "in $PWD/$(uname -n)/a*b-%p (from ARCTALLY_DIR)"
    assert_contains stdout '2 of this build'
    assert_matches stdout '^note: UNSET is not set'
}

test_files_of_another_build_or_damaged() {
    build_app
    ./app
    ARCTALLY_DIR=spool ./app
    build_app -fprofile-values -O2
    assert_problem 'return_main.gcda is from another build' arctally-doctor app
    ARCTALLY_DIR=spool assert_problem '\.dyn is from another build' arctally-doctor app
    truncate -s 50 ./*.gcda spool/*/*.dyn
    assert_problem 'gcda: corrupt at offset' arctally-doctor app
    ARCTALLY_DIR=spool assert_problem 'dyn: corrupt at offset' arctally-doctor app
}

test_ranks_that_died_or_left_nothing() {
    build_job 0
    export ARCTALLY_DIR=$PWD/spool SLURM_JOB_ID=12
    PMI_RANK=0 ./job work
    PMI_RANK=3 assert_status 137 ./job work kill
    build_app
    ./app
    assert_sound arctally-doctor job
    assert_contains stdout '2 of this build, 0 of another, 1 of other programs'
    assert_matches stdout 'unsealed +rank 3 on .*: killed or still running'
    assert_matches stdout '^note: .* has no file from rank 1 of job 12 \(and 1 more\)'
    assert_contains stdout "remedy: add them with: arctally-merge $PWD/spool"
    deliver spool
    assert_sound arctally-doctor job
    assert_lacks stdout 'not in the .gcda files'
}

# Runs the command that a remedy ends with.
follow_remedy() { # START-OF-COMMAND [WRAPPER...]
    "${@:2}" bash -c "$(grep -m 1 -oP "^  remedy: .*: \K$1.*" stdout)"
}

test_profile_that_was_cleaned_away() {
    build_app
    export ARCTALLY_DIR="$PWD/my spool-%p"
    ./app
    ./app
    arctally-merge my*
    rm ./*.gcda
    assert_sound arctally-doctor app
    assert_matches stdout '^note: .*app-return_main.gcda, which does not exist.*a clean has deleted'
    follow_remedy arctally-merge
    assert_calls 2000 hot
    assert_sound arctally-doctor app
    assert_lacks stdout '^note'
}

test_remedies_work() {
    mkdir objects
    arctally gcc --coverage "$MAIN" -o objects/app
    export ARCTALLY_DIR=$PWD/spool
    objects/app
    echo junk >spool/bad.dyn
    assert_problem 'bad.dyn: corrupt' arctally-doctor objects/app
    follow_remedy arctally-merge
    assert_calls 1000 hot

    rm spool/bad.dyn
    objects/app
    assert_sound poor_system locks-fail arctally-doctor objects/app
    follow_remedy arctally-merge poor_system locks-fail
    chmod a-w objects
    assert_sound unprivileged arctally-doctor objects/app
    follow_remedy arctally-merge unprivileged
    chmod u+w objects

    ARCTALLY_LABEL=other objects/app
    arctally-merge -o both.dpi spool
    arctally-merge both.dpi
    rm "$(grep -rlaF --include='*.dyn' other spool)"
    objects/app
    assert_problem 'a merge of .* would be refused' arctally-doctor objects/app
    assert_lacks stdout 'remedy: .*arctally-merge'
}

test_runs_of_another_program() {
    local program
    write_sources
    arctally gcc --coverage -c part.c
    for program in p q; do
        echo "int in_c(int); int main(void) { return in_c('$program') == 0; }" >$program.c
        arctally gcc --coverage $program.c part.o -o $program
        gcc -c $program.c
        arctally gcc --coverage $program.o part.o -o plain_$program
    done
    ./q
    assert_sound arctally-doctor p
    assert_matches stdout "runs +0, going by $PWD/p-p.gcda"

    export ARCTALLY_DIR=$PWD/spool
    ./q
    ./plain_q
    cp q installed
    for program in p:0 plain_p:0 q:1 plain_q:1 installed:1; do
        assert_sound arctally-doctor "${program%:*}"
        assert_contains stdout "${program#*:} of this build, 0 of another"
    done
}

test_vendored_code_can_be_ignored() {
    local pattern
    mkdir -p deps/lua
    (cd deps/lua && write_sources && gcc -g -c part.c && g++ -shared -fPIC piece.cc -o libpiece.so)
    build_app -g deps/lua/part.o -Wl,--no-as-needed "$PWD/deps/lua/libpiece.so"
    assert_problem 'not instrumented: .*deps/lua/part.c' arctally-doctor app
    assert_contains stdout 'libpiece.so is not instrumented'
    assert_problem part.c arctally-doctor --ignore=dep,lu app
    for pattern in deps ./deps/ 'deps/*' "$PWD/deps/lua" 'part.c,libpiece.*'; do
        assert_sound arctally-doctor --ignore="$pattern" app
        assert_matches stdout 'ignored +/.*part.c'
        assert_lacks stdout 'is not instrumented'
    done
}

# As ctest starts each test in its own folder.
test_scattered_spools() {
    local folder
    mkdir -p build/{one,two} other
    touch CMakeLists.txt {build,other}/CMakeCache.txt
    export ARCTALLY_DIR=spool
    for folder in build/one build/two other; do
        (cd $folder && build_app && ./app)
    done
    cd build || return
    assert_status 1 arctally-merge spool
    assert_contains stderr 'one/spool: this spool is not among the inputs (2 such in all)'
    assert_status 0 arctally-merge one/spool
    assert_contains stderr "$PWD/two/spool: this spool is not among the inputs (1 such in all)"
    assert_status 0 arctally-report coverage one/spool
    assert_contains stderr 'not among the inputs'
    assert_problem 'spools of their own: .*one/spool \(and 1 more' arctally-doctor one/app
    follow_remedy arctally-merge 2>stderr
    assert_lacks stderr warning
    assert_calls 2000 hot
}

test_mpi_program_without_a_spool() {
    arctally mpicc.mpich --coverage "$DATA/cases/mpi.c" -o app
    assert_sound arctally-doctor app
    assert_matches stdout '^note: this MPI program has no spool'
    ARCTALLY_DIR=spool assert_sound arctally-doctor app
    assert_lacks stdout 'has no spool'
}

test_nonsense_in_variables() {
    build_app
    SLURM_PROCID=$'se\033ven' assert_problem 'SLURM_PROCID=se\\x1bven is not a rank' arctally-doctor app
    ARCTALLY_DUMP_SIGNAL=KILL assert_problem 'ARCTALLY_DUMP_SIGNAL=KILL is ignored' arctally-doctor app
}

patch_app() { # OFFSET BYTES: makes ./patched
    cp app patched
    printf '%b' "$2" | dd of=patched bs=1 seek="$1" conv=notrunc status=none
}

test_files_that_are_no_program_for_this_machine() {
    build_app
    printf '#!/bin/sh\ntouch ran\n' >script
    chmod +x script
    assert_problem 'script is a script' arctally-doctor ./script
    assert_absent ran
    mkdir .libs
    cp app .libs/script
    assert_problem 'a script that libtool made' arctally-doctor script
    assert_problem 'is not an ELF program' arctally-doctor "$MAIN"
    assert_problem 'cannot be read: No such file' arctally-doctor nothing
    mkfifo pipe
    assert_problem 'is not a regular file' arctally-doctor pipe
    gcc -c "$MAIN" -o main.o
    assert_problem 'is not linked yet' arctally-doctor main.o
    head -c 5000 app >short
    assert_problem 'is cut short or damaged' arctally-doctor short
    objcopy --only-keep-debug app app.debug
    assert_problem 'holds only debug information' arctally-doctor app.debug
    patch_app 18 '\363\000'
    assert_problem 'for another architecture, RISC-V' arctally-doctor patched
    assert_status 2 arctally-doctor --frobnicate
}

test_installation() {
    assert_sound arctally-doctor --compiler=gcc --compiler=mpif90.mpich
    assert_eq 2 "$(grep -c "compiler  GCC $(gcc -dumpfullversion) for" stdout)"
    assert_eq 2 "$(grep -c 'libarctally.a: links' stdout)"
    assert_eq 'stderr stdout' "$(echo *)" "what is left in TMPDIR"
    assert_problem "cannot run 'no-gcc'" arctally-doctor --compiler=no-gcc
}

test_broken_installations() {
    local target
    mkdir -p tree/bin tools
    cp "$BUILD"/bin/arctally{,-doctor} tree/bin
    assert_problem 'which needs .*arctally.so' tree/bin/arctally-doctor --compiler=gcc
    assert_matches stdout 'remedy: build it with: make'

    cp -rs "$BUILD/lib" tree
    target=tree/lib/arctally/$(gcc -dumpmachine)
    rm "$target/libarctally.a"
    ar rc "$target/libarctally.a"
    assert_problem 'gcc cannot link .*undefined' tree/bin/arctally-doctor --compiler=gcc
    ln -sf "$MAIN" "$target/$(gcc -dumpfullversion)/arctally.so"
    assert_problem 'gcc cannot compile .*plugin' tree/bin/arctally-doctor --compiler=gcc

    ln -s "$(command -v "$(other_gcc | sed s/gcc/gcov/)")" tools/gcov
    PATH=$PWD/tools:$PATH assert_problem 'gcov cannot read the profiles of gcc' \
        arctally-doctor --compiler=gcc
}

test_wrapper_that_drops_options() {
    cat >wrapper <<'END'
#!/bin/bash
exec gcc "${@/#-fplugin*/-pipe}"
END
    chmod +x wrapper
    assert_problem 'silently leaves code uninstrumented' arctally-doctor --compiler=./wrapper
}
