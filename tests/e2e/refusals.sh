# SPDX-License-Identifier: GPL-3.0-or-later
# Parts that do not fit each other get one message with the remedy, and never crash the compiler.

SOURCE=$DATA/cases/return_main.c

assert_one_message() { # TEXT...
    local text
    assert_eq 1 "$(wc -l <stderr)" "lines in: $(<stderr)"
    for text in "$@"; do
        assert_contains stderr "$text"
    done
}

refuses_plugin() { # BUILT-FOR RUN-BY
    assert_status 1 "$2" -fplugin="$(arctally --print-plugin "$1")" -c "$SOURCE" -o app.o
    assert_one_message "built for GCC $("$1" -dumpfullversion)" \
        "this is GCC $("$2" -dumpfullversion)" 'make TARGET_GCC='
    assert_absent app.o
}

define_test plugin_in_other_gcc refuses_plugin gcc "$(other_gcc)"
define_test plugin_of_other_gcc refuses_plugin "$(other_gcc)" gcc

refuses_argument() { # ARGUMENT REMEDY
    assert_status 1 gcc -fplugin="$(arctally --print-plugin gcc)" "-fplugin-arg-arctally-$1" \
        -c "$SOURCE" -o app.o
    assert_one_message "-fplugin-arg-arctally-$1" "$2"
    assert_absent app.o
}

define_test unknown_argument refuses_argument quick 'mode=arcs|coverage|pgo'
define_test unknown_mode refuses_argument mode=all mode=pgo
define_test mode_without_value refuses_argument mode mode=pgo
define_test unknown_addressing refuses_argument addressing=fs addressing=tls
define_test dir_without_value refuses_argument dir dir=PATH
define_test fast_with_value refuses_argument fast=0 'no value'

refuses_to_build() { # COMPILER TEXT...
    assert_status 2 make -s -k -C "$ROOT" BUILD="$PWD/build" TARGET_GCC="$1"
    assert_one_message "${@:2}"
    assert_absent build
}

# pretend_gcc OPTION ANSWER: ./cc is GCC, but for its answer to that option.
pretend_gcc() {
    cat >cc <<END
#!/bin/sh
[ "\$1" = $1 ] && echo $2 || exec gcc "\$@"
END
    chmod +x cc
}

test_build_without_plugin_headers() {
    pretend_gcc -print-file-name=plugin plugin
    refuses_to_build "$PWD/cc" 'no plugin headers' "apt-get install g++ gcc-$(gcc_major)-plugin-dev "
}

test_build_for_old_gcc() {
    pretend_gcc -dumpfullversion 9.5.0
    refuses_to_build "$PWD/cc" 'is GCC 9.5.0' 'GCC 11 or later' TARGET_GCC=
}

define_test build_for_other_compiler refuses_to_build true "'true' is not GCC" TARGET_GCC=
define_test build_for_absent_compiler refuses_to_build no-such-cc "no-such-cc" TARGET_GCC=

test_object_of_another_abi() {
    local symbol
    arctally gcc --coverage -c "$SOURCE" -o app.o
    symbol=$(nm -uj app.o | grep needs_runtime_abi)
    objcopy --redefine-sym "$symbol=${symbol%_*}_999" app.o
    for flag in -Wl,--no-gc-sections -Wl,--gc-sections -static; do
        assert_status 1 arctally gcc --coverage "$flag" app.o -o app
        assert_contains stderr __arctally_needs_runtime_abi_999
    done
}

# A library may have undefined names, so this one must be refused by other means.
test_library_of_another_abi() {
    local symbol
    arctally gcc --coverage -fPIC -c "$SOURCE" -o app.o
    symbol=$(nm -uj app.o | grep needs_runtime_abi)
    objcopy --redefine-sym "$symbol=${symbol%_*}_999" app.o
    assert_status 1 arctally gcc --coverage -shared app.o -o app.so
    assert_contains stderr __arctally_needs_runtime_abi_999
}

test_link_with_libgcov_instead() {
    arctally gcc --coverage -c "$SOURCE" -o app.o
    assert_status 1 gcc --coverage app.o -o app
    assert_contains stderr __arctally_needs_runtime_abi
}

test_executable_code_in_a_library() {
    [[ $(uname -m) == x86_64 ]] || skip "there is no %gs"
    echo 'int twice(int n) { return n ? 2 * n : 1; }' >part.c
    arctally gcc -O2 --coverage -c part.c
    assert_status 1 arctally gcc --coverage -shared part.o -o part.so
    assert_contains stderr fPIC
}

# Markers are still in the object, and must not be dropped in silence.
test_lto_link_without_the_plugin() {
    arctally gcc -O2 -flto -fprofile-generate -c "$DATA/cases/return_main.c"
    assert_status 1 gcc -O2 -flto return_main.o
    assert_contains stderr 'arctally: -flto needs the plugin when linking too'
}
