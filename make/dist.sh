#!/usr/bin/env bash
# usage: dist.sh TARBALL NAME PATH...
# Packs the paths in a folder of that name. The bytes depend on the sources and their commit alone:
# not on the clone's dates, owner, umask, caches or empty folders.
set -euo pipefail
tarball=$1 name=$2
shift 2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/$name"
cp -R "$@" "$stage/$name"
find "$stage/$name" -name __pycache__ -prune -exec rm -r {} +
find "$stage/$name" -type d -empty -delete
stamp=$(make/revision.sh)
echo "$stamp" >"$stage/$name/make/revision"

tar --create --directory="$stage" --format=gnu --sort=name --mtime="@${stamp#* }" \
    --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX,a-s \
    --exclude-caches-all "$name" | gzip --no-name >"$tarball"
