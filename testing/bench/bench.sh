#!/usr/bin/env bash
# `make bench [ARGS='GROUP...']`: whole quick-path runs on all of this machine's cores, as one table.
# Groups: boxes, layouts, smoothers, kernels, techniques, isas, traffic, iterations, models.
# Run it with nothing else running.
set -euo pipefail

: "${XHPCG:?Run it through make bench.}" "${BUILD:?}"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
readonly STANDARD=128x128x128 SIMULATED=80x80x80 REFUSED=2
here=$(dirname "$0")
cores=$(lscpu --parse=SOCKET,CORE | grep -v '^#' | sort -u | wc -l)
allowed=$(env -u OMP_NUM_THREADS nproc)
((cores <= allowed)) || cores=$allowed
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# simulated OPTION...: the two columns of simulated bytes, for the run that has just ended.
simulated() {
    local iterations megabytes
    iterations=$(sed -n 's/.*Optimized CG iterations per set=//p' "$scratch"/*_*.txt)
    for megabytes in 2 4; do
        "$here/traffic.sh" $megabytes "$iterations" "$@" >"$scratch/$megabytes" &
    done
    wait
    printf ' %4s | %4s |\n' "$(<"$scratch/2")" "$(<"$scratch/4")"
}

# row BOX RANKS [OPTION...]
row() {
    local box=$1 ranks=$2 threads=$((cores / $2)) status=0 sides
    shift 2
    IFS=x read -ra sides <<<"$box"
    rm -f "$scratch"/*
    printf '| %-11s | %3d x %-3d | %-34s |' "$box" "$ranks" "$threads" "$*"
    OMP_NUM_THREADS=$threads mpirun --bind-to none -np "$ranks" "$XHPCG" "${sides[@]}" 0 \
        --device=cpu --output="$scratch" "$@" >"$scratch/screen" 2>&1 </dev/null || status=$?
    if ((status == REFUSED)); then
        echo " refused: $(grep -m 1 xhpcg "$scratch/screen") |"
        return
    fi
    ((status == 0)) || { cat "$scratch/screen" >&2 && exit 1; }
    awk -F= -v ranks="$ranks" '
        /rating of=|equivalent GFLOP\/s \(not/ { rating = $2 }
        /Linear System Information::Number of Equations/ { rows = $2 }
        /Optimized CG iterations per set/ { iterations = $2 }
        /::Setup Time=|Time Summary::Optimization phase=/ { preparation += $2 }
        /Time Summary::Total=/ { timed = $2 }
        /Bandwidth of plain streaming/ { bandwidth = $2 }
        /Peak resident memory per rank/ { peak = $2 }
        END {
            printf " %7.2f | %10d | %5.1f%% | %13.0f | %8.3f | %10.0f |", rating, iterations,
                100 * preparation / (preparation + 10 * timed), 1e9 * preparation * cores / rows,
                rating / bandwidth, 1e9 * peak * ranks / rows
        }' cores="$cores" "$scratch"/*_*.txt
    if [[ $group == traffic ]]; then simulated "${sides[@]}" "$@"; else echo '      |      |'; fi
}

boxes() {
    local box
    for box in 16x16x16 32x32x32 64x64x64 104x104x104 $STANDARD 192x192x192 256x256x256 \
        96x96x96 200x136x88 256x32x256 64x184x184; do row "$box" 1; done
}

layouts() {
    local ranks
    for ((ranks = cores; ranks > 1; ranks /= 2)); do row $STANDARD "$ranks"; done
}

smoothers() {
    local smoother
    for smoother in level block color; do
        row $STANDARD 1 --smoother="$smoother"
    done
}

kernels() {
    local set
    for set in strict reference stencil; do row $STANDARD 1 --kernels="$set"; done
}

techniques() {
    local name
    for name in tiling zero-guess reused-sums injected-residual fused-dots short-indices; do
        row $STANDARD 1 --smoother=color --without=$name
    done
    row $STANDARD 1 --smoother=level --without=residual-from-sums
}

# About a minute a row. A core of a full socket has 2 to 4 MB, and its rating follows these bytes.
traffic() {
    local set smoother
    command -v valgrind >/dev/null || { echo 'The group traffic needs valgrind.' >&2 && exit 2; }
    for set in tuned strict; do
        for smoother in color level; do row $SIMULATED 1 --kernels=$set --smoother=$smoother; done
    done
}

# About ten minutes. The program takes any box, process grid and order.
iterations() {
    local case
    printf '\n| Box and process grid | Order and iterations |\n|---|---|\n'
    for case in '128 128 128 1 1 1' '256 256 256 1 1 1' '256 256 768 1 1 1' '104 104 104 2 2 2' \
        '192 192 192 2 2 2' '104 104 104 4 4 4'; do
        # shellcheck disable=SC2086 # The case is six arguments.
        echo "| $case | $("$BUILD/testing/bench/iterations" $case 76543210 76512340 | xargs) |"
    done
}

isas() {
    local isa names=(baseline avx2 avx2_gather avx512 avx512_gather)
    [[ $(uname -m) != aarch64 ]] || names=(neon sve256 sve512)
    for isa in "${names[@]}"; do row $STANDARD 1 --isa="$isa"; done
}

models() {
    echo
    "$BUILD/testing/bench/threads"
    echo
    "$BUILD/testing/bench/scaling"
}

readonly GROUPS_IN_ORDER=(boxes layouts smoothers kernels techniques isas traffic iterations models)
(($#)) || set -- "${GROUPS_IN_ORDER[@]}"
for group; do
    [[ " ${GROUPS_IN_ORDER[*]} " == *" $group "* ]] ||
        { echo "There is no group '$group'. Choose from: ${GROUPS_IN_ORDER[*]}." >&2 && exit 2; }
done
if [[ $1 != models && $1 != iterations ]]; then
    echo '| Box a rank | Ranks x threads | Options | GFLOP/s | Iterations | Set-up share |' \
        'Set-up core-ns a row | GFLOP/s per GB/s | Peak bytes a row |' \
        'Simulated bytes, 2 MB | 4 MB |'
    echo '|---|---|---|---|---|---|---|---|---|---|---|'
fi
for group; do "$group"; done
