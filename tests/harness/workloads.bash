# SPDX-License-Identifier: GPL-3.0-or-later
# How to build the programs of testsuite-data/workloads, for tests, benchmarks and the demo.
# The libraries' sources come from Debian's packages.

# shellcheck disable=SC2034 # For those who source this.
ALL_WORKLOADS=(script json concordance query image compress demangle)
DUKTAPE=/usr/share/duktape

# Prints the folder of binutils' sources, which hold zlib's and libiberty's; unpacks them once.
binutils_sources() {
    local folder=$BUILD/sources/binutils
    mkdir -p "$BUILD/sources"
    {
        flock 9
        if [[ ! -d $folder ]]; then
            mkdir -p "$folder.part"
            tar -xf /usr/src/binutils/binutils-*.tar.xz -C "$folder.part" --strip-components=1 \
                --exclude={binutils/testsuite,gas,gold,gprof,gprofng,ld}
            nm -Dj "$(g++ -print-file-name=libstdc++.so)" | grep ^_Z >"$folder.part/mangled.txt"
            mv "$folder.part" "$folder"
        fi
    } 9>"$folder.lock"
    echo "$folder"
}

# describe_workload NAME: sets `language` (c or c++), `sources` and `source_flags`.
describe_workload() {
    local own=$DATA/workloads/$1 binutils
    language=c sources=("$own.c") source_flags=(-w)
    case $1 in
    image) ;;
    json | concordance)
        language=c++ sources=("$own.cc")
        source_flags+=(-std=gnu++17)
        ;;
    query)
        language=c++ sources=("$own"/*.cc)
        source_flags+=(-std=gnu++17)
        ;;
    script)
        sources+=("$DUKTAPE/duktape.c")
        source_flags+=("-I$DUKTAPE")
        ;;
    compress)
        binutils=$(binutils_sources)
        sources=("$DATA/workloads/roundtrip.c" "$binutils"/zlib/{adler32,compress,crc32,deflate}.c
            "$binutils"/zlib/{inffast,inflate,inftrees,trees,uncompr,zutil}.c)
        source_flags+=("-I$binutils/zlib")
        ;;
    demangle)
        binutils=$(binutils_sources)
        sources+=("$binutils/libiberty/cp-demangle.c")
        source_flags+=("-I$binutils/include" -DHAVE_{STDLIB,STRING,ALLOCA,LIMITS}_H
            "-DINPUT=\"$binutils/mangled.txt\"")
        ;;
    *)
        echo "no workload is called '$1'; there are: ${ALL_WORKLOADS[*]}" >&2
        return 1
        ;;
    esac
}

# Sets `command` to the words given, with a C++ driver in the C driver's place if `language` is c++.
command_for_language() {
    local word
    command=()
    for word in "$@"; do
        if [[ $language == c++ && $word =~ ^(gcc|clang)(-[0-9]+)?$ ]]; then
            word=${word/gcc/g++}
            word=${word/clang/clang++}
        fi
        command+=("$word")
    done
}

# compile_workload NAME COMMAND...: makes the objects in the current folder.
# COMMAND is a C compiler with its flags; for C++, gcc or clang in it becomes g++ or clang++.
compile_workload() {
    local language sources source_flags command source name
    describe_workload "$1"
    command_for_language "${@:2}"
    for source in "${sources[@]}"; do
        name=${source##*/}
        "${command[@]}" "${source_flags[@]}" -c "$source" -o "${name%.*}.o"
    done
}

# link_workload NAME COMMAND...: links those objects into ./program.
link_workload() {
    local language sources source_flags command
    describe_workload "$1"
    command_for_language "${@:2}"
    sources=("${sources[@]##*/}")
    "${command[@]}" -w "${sources[@]/%.*/.o}" -lm -o program
}

build_workload() { # NAME COMMAND...
    compile_workload "$@"
    link_workload "$@"
}
