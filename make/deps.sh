#!/usr/bin/env bash
# usage: deps.sh [--tests] [PACKAGE...]
# Installs whichever Debian or Ubuntu packages the build, the tests or the caller need and lack.
# Where it has no right to, it says so and lets the build go on with what there is.
set -eu

packages=(gcc g++ libc6-dev pkg-config libhwloc-dev libjansson-dev)
# An MPI that is already there, such as a cluster's module, is the one to use.
command -v mpicc >/dev/null && command -v mpirun >/dev/null || packages+=(libopenmpi-dev openmpi-bin)
if [[ ${1:-} == --tests ]]; then
    shift
    packages+=(libcmocka-dev cmake clang-format clang-tidy libomp-dev shellcheck procps git
        iproute2 python3 python3-venv)
fi
packages+=("$@")

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Make sure of this system's counterparts of: ${packages[*]}" >&2
    exit 0
fi

missing=()
for package in "${packages[@]}"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
if (($(id -u) != 0)); then
    as_root=(sudo)
    if ! sudo true 2>/dev/null; then
        echo "Going on without some packages, since sudo is not available. To get them, as root:" >&2
        echo "    apt-get install ${missing[*]}" >&2
        exit 0
    fi
fi

echo "Installing ${missing[*]}"
# One unreachable repository fails the update, though the packages may be in another.
"${as_root[@]}" apt-get update -qq || true
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
