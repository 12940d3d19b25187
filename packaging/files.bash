# SPDX-License-Identifier: GPL-3.0-or-later
# An installation's files. It is at DESTINATION, and its manifest lists them for `make uninstall`.

MANIFEST=share/arctally/manifest
umask 022

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Makes DESTINATION if need be, and spells it in full. Some shells leave PREFIX=~/x as it is.
open_destination() {
    DESTINATION=$(realpath -m -- "${DESTINATION/#\~\//$HOME/}/")
    if ! mkdir -p "$DESTINATION/lib" 2>/dev/null || [[ ! -w $DESTINATION/lib ]]; then
        die "cannot write to $DESTINATION; run this as its owner, or give PREFIX=\$HOME/.local"
    fi
}

# add_files FOLDER: copies all below it. tar is given no folders, so it leaves those that exist as
# they are, links too. It makes new files, so a compiler that is running keeps the plugin it has.
add_files() {
    mkdir -p "$DESTINATION/${MANIFEST%/*}"
    find "$1" ! -type d -printf '%P\n' | sort | tee -a "$DESTINATION/$MANIFEST" |
        tar --create --directory="$1" --files-from=- --mode=u=rwX,go=rX |
        tar --extract --directory="$DESTINATION" --no-same-owner --touch
}

# Folders that others share, such as bin/, stay even if they are empty.
remove_files() (
    cd "$DESTINATION" || exit
    xargs -r -d '\n' rm -f -- <"$MANIFEST"
    rm "$MANIFEST"
    for folder in {lib,lib/cmake,share,share/doc}/arctally; do
        [[ ! -d $folder ]] || find "$folder" -type d -empty -delete
    done
)
