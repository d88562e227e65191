#!/usr/bin/env bash
# Usage: traffic.sh MEGABYTES ITERATIONS OPTION...
# Prints the bytes to and from memory for each row and credited iteration, write-backs included, of
# a core with that much cache and sets of that length. The options are xhpcg's, and give a box.
# It is a simulation, so the machine need not be idle.
set -euo pipefail

megabytes=$1 iterations=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
rows=$("${XHPCG:-bin/xhpcg}" --dry-run "$@" | sed -n 's/^Linear System.*Number of Equations=//p')
isa=avx2 # Valgrind runs neither AVX-512 nor SVE.
[[ $(uname -m) == x86_64 ]] || isa=auto

valgrind --quiet --tool=callgrind --cache-sim=yes --simulate-wb=yes \
    --LL="$((megabytes << 20)),16,64" --collect-atstart=no --toggle-collect=cg_run_set \
    --dump-after=cg_run_set --callgrind-out-file="$scratch/set" \
    "${BUILD:-build}/testing/bench/sets" --isa="$isa" --cache="${megabytes}M" "$@" 2>"$scratch/log" ||
    { cat "$scratch/log" >&2 && exit 1; }

# A miss of the last level moves one line, and one more if it evicts a dirty one.
awk -v iterations="$iterations" -v rows="$rows" '
    FNR == 1 { set++ }
    /^events:/ { for (i = 2; i <= NF; i++) counts[i] = $i ~ /^[ID]Ld?m[rw]$/ }
    /^totals:/ { for (i = 2; i <= NF; i++) lines[set] += counts[i] * $i }
    END {
        each = (lines[2] - lines[1]) / 2
        printf "%.0f\n", 64 * (lines[1] + (iterations - 1) * each) / 50 / rows
    }' "$scratch/set.1" "$scratch/set.2"
