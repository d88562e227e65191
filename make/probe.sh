#!/bin/sh
# usage: probe.sh HEADERS STATEMENT COMPILE [LINK LIBRARIES]
# Builds a program of that one statement, by those commands. The status and the messages are theirs.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

{
    for header in $1; do echo "#include <$header>"; done
    echo "int main(void) { $2; }"
} >"$folder/probe.c"
eval "$3 -c \"\$folder/probe.c\" -o \"\$folder/probe.o\""
[ $# -eq 3 ] || eval "$4 \"\$folder/probe.o\" -o \"\$folder/probe\" $5"
