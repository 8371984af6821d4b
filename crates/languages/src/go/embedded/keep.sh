#!/bin/sh
# `go test -exec` runs this instead of each package's tests. It keeps their program, and how that
# would have been started, in a new folder beside itself, and prints the folder's name.
set -eu
folder=$(mktemp -d "${0%/*}/XXXXXX")
program=$folder/${1##*/}
ln "$1" "$program" 2>/dev/null || cp "$1" "$program"
shift
printf '%s\0' "$PWD" "$PATH" "$program" "$@" >"$folder/start"
echo "kept in ${folder##*/}"
