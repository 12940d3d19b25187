# SPDX-License-Identifier: GPL-3.0-or-later
# CPython with --enable-optimizations, which trains on 44 modules of its test suite.
source "$ROOT/tests/harness/sources.bash"

# What the runtime could disturb: signals, threads, fork, exec, descriptors and loaded modules.
PROCESS_TESTS=(test_{atexit,ctypes,faulthandler,fcntl,fork1,mmap,os,posix,resource,signal}
    test_{thread,threading,threadsignals,wait4})
LANGUAGE_TESTS=(test_{bytes,class,dict,exceptions,float,gc,generators,json,list,long,math,re,struct})

fetch() {
    local package
    package=$(apt-cache depends python3 | awk '$2 ~ /^python3\.[0-9]+$/ { print $2; exit }')
    (cd source && download_source_package "$package")
}

# Failures are judged by the comparison. GCOV_PREFIX keeps these runs out of the training.
run_tests() {
    GCOV_PREFIX=$PWD/test-profile ./python -m test --verbose --timeout 900 -j"$JOBS" "$@" || true
}

# None of the training's tests runs this.
final_workload() { # [PREFIX-COMMAND...]
    PYTHONHASHSEED=0 "$@" ./python -m tabnanny ../source/Lib/{asyncio,email}
}

build() { # SETTING...
    step configure ../source/configure "$@" --enable-optimizations
    step instrument make -j"$JOBS" profile-gen-stamp
    step test-instrumented run_tests "${PROCESS_TESTS[@]}"
    step train make profile-run-stamp
    step optimise make -j"$JOBS"
    step test-optimised run_tests "${LANGUAGE_TESTS[@]}"
    step warm-up final_workload
    step instructions final_workload count_instructions
}

# A test with a docstring has its verdict on the line after its name.
passed_in() { # STEP
    awk '$2 ~ /^\(.*\)$/ { name = $2 } / \.\.\. ok$/ { print name }' "$1.log"
}

compare() {
    row 'Instrumented build, processor time' seconds_of instrument
    row 'Training, processor time' seconds_of train
    # shellcheck disable=SC2016 # It is awk's field.
    row 'Final interpreter, instructions' awk '{ printf "%.0f million\n", $1 / 1e6 }' instructions.log
    compare_passes 'Tests passed, instrumented' passed_in test-instrumented
    compare_passes 'Tests passed, final' passed_in test-optimised
}
