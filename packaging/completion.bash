# SPDX-License-Identifier: GPL-3.0-or-later
# Bash completion for every arctally command. Options and views come from the command's --help.

_arctally_offer() { # WORD CHOICES
    mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
}

_arctally_help() {
    "${COMP_WORDS[0]/#\~\//$HOME/}" --help 2>/dev/null
}

# The examples' lines hold other programs' options too.
_arctally_options() {
    _arctally_help | grep -E '^ +-' | grep -oE -- '--[a-z][a-z0-9-]*=?'
}

# Prints the position of the first word that is neither an option nor its value, up to the cursor.
_arctally_first_operand() {
    local at=1
    while ((at < COMP_CWORD)) &&
        [[ ${COMP_WORDS[at]} == [-=]* || ${COMP_WORDS[at - 1]} =~ ^(=|--dir|--addressing)$ ]]; do
        ((at++))
    done
    echo "$at"
}

_arctally_launcher() { # COMMAND WORD PREVIOUS
    local compiler
    compiler=$(_arctally_first_operand)
    if ((compiler < COMP_CWORD)); then
        # This is bash-completion's way to hand over to the compiler's own completion.
        ! declare -F _command_offset >/dev/null || _command_offset "$compiler"
    elif [[ ${COMP_LINE:0:COMP_POINT} =~ --addressing[=\ ][a-z]*$ ]]; then
        _arctally_offer "${2#=}" tls
    elif [[ $2 == -* ]]; then
        _arctally_offer "$2" "$(_arctally_options)"
    elif [[ $3 != = && $3 != --dir ]]; then
        mapfile -t COMPREPLY < <(compgen -c -- "$2")
    fi
}

_arctally_command() { # COMMAND WORD
    if [[ $2 == -* ]]; then
        _arctally_offer "$2" "$(_arctally_options)"
    elif [[ $1 == *-report && $(_arctally_first_operand) == "$COMP_CWORD" ]]; then
        _arctally_offer "$2" "$(_arctally_help | sed -n '/^Views/,/^$/s/^  \([a-z]\+\) .*/\1/p')"
    fi
}

complete -o default -F _arctally_launcher arctally
complete -o default -F _arctally_command arctally-{doctor,dump,merge,merge-mpi,report}
