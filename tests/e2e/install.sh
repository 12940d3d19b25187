# SPDX-License-Identifier: GPL-3.0-or-later
# Installing, removing and releasing, as docs/install.md describes them.
source "$ROOT/tests/e2e/package.bash"
time_limit 600

test_moved_installation() {
    (umask 077 && make_here install DESTDIR="$PWD/staging area" PREFIX=/opt/tally)
    mv 'staging area/opt/tally' "it's moved"
    rmdir 'staging area'{/opt,}
    assert_eq '' "$(find "it's moved" ! -perm -o=r)" 'files that others cannot read'
    assert_status 1 grep -rlIF -e /opt/tally -e "$ROOT" "it's moved" # No file records a place.
    leave_build_tree
    PATH="$PWD/it's moved/bin:$PATH" assert_pgo_loop_runs
}

test_uninstall_leaves_only_what_was_there() {
    mkdir -p prefix/{bin,man,share}
    ln -s ../man prefix/share/man # As some systems have it in /usr/local.
    touch prefix/bin/arctally-of-mine
    make_here install PREFIX="$PWD/prefix"
    make_here install PREFIX="$PWD/prefix"
    assert_exists prefix/man/man1/arctally.1
    make_here uninstall DESTDIR="$PWD" PREFIX=/prefix
    assert_eq prefix/bin/arctally-of-mine "$(find prefix -type f -o -name '*arctally*')"

    make_here install PREFIX="$PWD/prefix"
    make -C prefix/share/arctally/source uninstall
    assert_eq prefix/bin/arctally-of-mine "$(find prefix -type f -o -name '*arctally*')"

    assert_status 2 make_here uninstall PREFIX="$PWD/prefix"
    assert_contains stderr "nothing in $PWD/prefix"
}

test_refuses_a_prefix_that_it_cannot_write() {
    touch file
    assert_status 2 make_here install PREFIX="$PWD/file/prefix"
    assert_contains stderr "cannot write to $PWD/file/prefix"
}

# Root may write anywhere, unless it gives that right up.
without_privilege() { # COMMAND...
    if ((EUID == 0)); then setpriv --bounding-set=-dac_override "$@"; else "$@"; fi
}

# Runs the command that the launcher suggests, then the compile that it had refused.
build_missing_plugin() { # [PREFIX-COMMAND]
    copy_project
    assert_status 1 "$@" arctally gcc --coverage app.c hot.c -pthread -o app
    is_full_run || export CFLAGS=-O0 CXXFLAGS=-O0
    "$@" bash -c "$(sed 's/.*build it with: //' stderr)"
    "$@" arctally gcc --coverage app.c hot.c -pthread -o app
    ./app
    assert_calls 200000 hot
}

test_plugin_for_a_read_only_installation() {
    use_installation "$PWD/a prefix"
    rm 'a prefix'/lib/arctally/*/*/arctally.so
    chmod -R a-w 'a prefix'
    build_missing_plugin without_privilege
    arctally --print-plugin gcc >plugin
    assert_contains plugin "$HOME/.local/lib/arctally-"
}

add_plugin_for_other_gcc() {
    use_installation "$PWD/.local"
    use_gcc "$(other_gcc)"
    rm -f .local/lib/arctally/*/"$(gcc -dumpfullversion)"/arctally.so
    build_missing_plugin
    make -C .local/share/arctally/source uninstall
    assert_eq '' "$(find .local ! -type d)" 'files left'
}

install_from() { # FOLDER
    leave_build_tree
    lend_objects "$PWD/$1/build"
    (cd "$1" && follow install 'From the sources')
    mv "$1" gone
    PATH=$HOME/.local/bin:$PATH assert_pgo_loop_runs
    (cd gone && follow install Removing)
    assert_eq '' "$(find .local ! -type d)" 'files left'
}

test_from_the_tarball() {
    unpack_release
    make --silent -C release dist
    cmp dist/*.tar.gz release/build/*.tar.gz
    install_from release
}

install_from_a_clone() {
    git clone --quiet "$(publish_release)" clone
    install_from clone
}

install_from_the_debian_package() {
    unpack_release
    leave_build_tree
    make --silent -C release deb
    lintian --allow-root --fail-on error,warning release/build/deb/*.changes
    dpkg-deb --extract release/build/deb/arctally_*.deb root
    rm -r release
    PATH=$PWD/root/usr/bin:$PATH assert_pgo_loop_runs
    assert_exists "$(pkg-config --variable=plugin root/usr/lib/*/pkgconfig/arctally-pgo.pc)"
}

test_removing_the_debian_package_takes_added_plugins() {
    mkdir -p usr/{share/arctally,lib/arctally/target/{added,packaged}}
    touch usr/lib/arctally/target/{added,packaged}/arctally.so
    echo lib/arctally/target/added/arctally.so >usr/share/arctally/manifest
    DPKG_ROOT=$PWD sh "$ROOT/debian/arctally.prerm" remove
    assert_eq usr/lib/arctally/target/packaged/arctally.so "$(find usr -type f -o -name added)"
}

if is_full_run; then
    define_test plugin_for_other_gcc add_plugin_for_other_gcc
    define_test from_a_clone install_from_a_clone
    define_test from_the_debian_package install_from_the_debian_package
fi

test_every_command_has_help_a_version_and_a_man_page() {
    local command name version
    use_installation "$PWD/prefix"
    version=$(sed -n '1s/.*(\(.*\)).*/\1/p' "$ROOT/debian/changelog")
    for command in prefix/bin/*; do
        name=${command##*/}
        assert_eq "$name $version" "$("$name" --version)"
        "$name" --help >help
        assert_matches help "^ {2,4}([^ ].* )?$name " # An example.
        assert_matches help "^Usage: $name "
        MANWIDTH=200 man "$name" >page
        assert_contains page "$(sed -n 's/^Usage: //p' help)"
        assert_exists "prefix/share/bash-completion/completions/$name"
    done
}

test_man_pages_render_cleanly_and_lose_no_word() {
    local page source file
    use_installation "$PWD/prefix"
    while read -r page source _; do
        file=prefix/share/man/man${page##*.}/$page
        [[ $page != *.1 || -e prefix/bin/${page%.1} ]] || continue
        LC_ALL=C.UTF-8 MANWIDTH=80 assert_status 0 man --warnings --local-file "$file"
        assert_empty stderr
        assert_lacks stdout '⁶|³'
        # Titles, tables' heads, pictures and links' targets are left out on purpose.
        sed -E '1d; /^(<!--|!\[| *```)/d; s/\[[^]]*\.md\]/]/g; s/\]\([^)]*\)//g' "$ROOT/docs/$source.md" |
            tac | sed '/^|[-:| ]*$/,+1d' | words >wanted
        assert_eq '' "$(words <stdout | comm -13 - wanted)" "words missing from $page"
    done < <(grep -v '^#' "$ROOT/packaging/pages.txt")
}

words() {
    tr -cs '[:alpha:]' '\n' | tr '[:upper:]' '[:lower:]' | sort -u
}

# completions WORD...: what bash offers for the last word.
completions() {
    local handler COMPREPLY=() COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*
    local COMP_POINT=${#COMP_LINE}
    handler=$(complete -p "$1" | awk '{ print $(NF - 1) }')
    "$handler" "$1" "${!#}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
}

test_completion() {
    source "$ROOT/packaging/completion.bash"
    assert_eq '--print-plugin --print-libs' "$(completions arctally --pr)"
    assert_eq tls "$(completions arctally --addressing t)"
    assert_matches <(completions arctally --dir = spool --fast gfort) '\bgfortran\b'
    assert_eq '' "$(completions arctally gcc --pr)" "the launcher's options after the compiler"
    assert_eq --check "$(completions arctally-dump --ch)"
    assert_eq 'calls callgrind' "$(completions arctally-report call)"
    assert_eq '' "$(completions arctally-report calls call)" 'a second view'
}
