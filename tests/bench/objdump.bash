# SPDX-License-Identifier: GPL-3.0-or-later
# binutils' objdump, as a program of about 130 objects whose runs are short.

OBJDUMP_TREE=$PROGRAMS/objdump-tree

# Builds it once by its own recipe, to generate its sources and to learn each compiler command.
# Leaves a line for each object that the link takes in `commands`: folder, object, arguments.
configure_objdump() (
    [[ ! -e $OBJDUMP_TREE/commands ]] || return 0
    progress "configuring binutils"
    rm -rf "$OBJDUMP_TREE"
    mkdir -p "$OBJDUMP_TREE"
    cd "$OBJDUMP_TREE" || exit
    cat >logging-gcc <<END
#!/bin/bash
echo "\${PWD##*/} \$(printf '%q ' "\$@")" >>'$PWD/all-commands'
exec gcc "\$@"
END
    chmod +x logging-gcc
    {
        "$(binutils_sources)/configure" CC="$PWD/logging-gcc" CFLAGS=-w --disable-{nls,shared} \
            --disable-{plugins,werror,dependency-tracking} --without-{zstd,debuginfod} &&
            make -j"$(nproc)" MAKEINFO=true all-{bfd,opcodes,libctf,libsframe} configure-binutils &&
            make -j"$(nproc)" -C binutils objdump LDFLAGS=-Wl,-t,-t
    } >log 2>&1 || die "cannot build binutils; see $PWD/log"
    # The linker's trace in the log names each object and archive member that it took.
    awk 'NR == FNR { sub(/^\(.*\)/, ""); linked[$0] = 1; next }
        / -c / {
            folder = $1
            object = $NF
            gsub(/^.*\/|c$/, "", object)
            object = match($0, / -o [^ ]+/) ? substr($0, RSTART + 4, RLENGTH - 4) : object "o"
            sub(/ -o [^ ]+/, "")
            if (object in linked && !seen[folder, object]++) {
                $1 = ""
                print folder, object, $0
            }
        }' log all-commands >commands
)

compile_objdump_object() { # VARIANT LINE-NUMBER
    local folder object arguments
    read -r folder object arguments < <(sed -n "$2p" "$OBJDUMP_TREE/commands")
    object=$PROGRAMS/$1/objdump/$folder-$object
    (cd "$OBJDUMP_TREE/$folder" && eval "${COMMAND[$1]} $arguments -o ${object@Q}")
}

# build_objdump VARIANT...: makes $PROGRAMS/VARIANT/objdump/program, with its objects beside it.
build_objdump() {
    local name folder inputs
    configure_objdump
    for name in "$@"; do
        folder=$PROGRAMS/$name/objdump
        inputs=$(describe_tools "$name")
        if [[ ! -e $folder/inputs || $inputs != "$(<"$folder/inputs")" ]]; then
            progress "compiling objdump with ${COMMAND[$name]}"
            rm -rf "$folder"
            mkdir -p "$folder"
            for_each_pair compile_objdump_object "$name" "$(sed -n = "$OBJDUMP_TREE/commands")"
            echo "$inputs" >"$folder/inputs"
        fi
        ${COMMAND[$name]} "$folder"/*.o -o "$folder/program"
    done
}
