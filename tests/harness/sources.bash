# SPDX-License-Identifier: GPL-3.0-or-later
# Other projects' sources, from Debian. Each function prints a folder, and fills it the first time.

# unpacked NAME COMMAND...: the command fills the folder that it is run in.
unpacked() {
    local folder=$BUILD/sources/$1
    mkdir -p "$BUILD/sources"
    {
        flock 9
        if [[ ! -d $folder ]]; then
            mkdir -p "$folder.part"
            (cd "$folder.part" && "${@:2}" >&2) || return
            mv "$folder.part" "$folder"
        fi
    } 9>"$folder.lock"
    echo "$folder"
}

# Asks for a source package of the system's Debian release, with package lists of its own.
download_source_package() { # PACKAGE
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/.apt/sources.list"
        -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$PWD/.apt/lists"
        -o "Dir::Cache=$PWD/.apt")
    mkdir -p .apt/lists/partial
    # shellcheck disable=SC2016 # These are apt's fields.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' |
        sort -u >.apt/sources.list
    "${apt[@]}" update && "${apt[@]}" source --tar-only "$1" &&
        tar -xf "$1"_*.orig.tar.?z --strip-components=1 && rm -r .apt "$1"_*.tar.?z
}

debian_sources() { # PACKAGE
    unpacked "$1" download_source_package "$1"
}

# The few folders of gcc-N-source that tests and benchmarks use.
gcc_sources() { # MAJOR
    unpacked "gcc-$1" tar -xf /usr/src/gcc-"$1"/gcc-*.tar.xz --strip-components=1 --wildcards \
        --no-wildcards-match-slash 'gcc-*/'{include,libiberty,zlib,gcc/testsuite/gcc.c-torture/execute}
}
