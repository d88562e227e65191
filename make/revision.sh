#!/bin/sh
# Prints the commit that the sources in this folder came from, and its time in seconds since 1970.
# In a tarball both stand in make/revision, put there by `make dist` or by `git archive`.
set -- Makefile cuda include make src

if [ -e .git ] && stamp=$(git log -1 --no-show-signature --format='%H %ct' 2>/dev/null); then
    changes=$(git --no-optional-locks status --porcelain -- "$@")
elif stamp=$(grep '^[0-9a-f]' make/revision); then
    # All of a tarball's files have one date.
    changes=$(find "$@" -type f -newer make/revision 2>/dev/null)
else
    stamp='unknown 0' changes=
fi

commit=${stamp% *}
[ -z "$changes" ] || commit=${commit%-modified}-modified
echo "$commit ${stamp#* }"
