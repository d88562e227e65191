#!/usr/bin/env bash
# `make bench [ARGS='GROUP...']`: whole quick-path runs on all of this machine's cores, as one table.
# Groups: boxes, layouts, smoothers, kernels, isas, models. Run it with nothing else running.
set -euo pipefail

: "${XHPCG:?Run it through make bench.}" "${BUILD:?}"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
readonly STANDARD=128x128x128 REFUSED=2
cores=$(lscpu --parse=SOCKET,CORE | grep -v '^#' | sort -u | wc -l)
allowed=$(env -u OMP_NUM_THREADS nproc)
((cores <= allowed)) || cores=$allowed
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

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
            printf " %7.2f | %10d | %5.1f%% | %13.0f | %8.3f | %10.0f |\n", rating, iterations,
                100 * preparation / (preparation + 10 * timed), 1e9 * preparation * cores / rows,
                rating / bandwidth, 1e9 * peak * ranks / rows
        }' cores="$cores" "$scratch"/*_*.txt
}

boxes() {
    local box
    for box in 16x16x16 32x32x32 64x64x64 104x104x104 $STANDARD 192x192x192 256x256x256 \
        200x136x88 256x32x256; do row "$box" 1; done
}

layouts() {
    local ranks
    for ((ranks = cores; ranks > 1; ranks /= 2)); do row $STANDARD "$ranks"; done
}

smoothers() {
    local smoother
    for smoother in level block color level,block,block,block; do
        row $STANDARD 1 --smoother="$smoother"
    done
}

kernels() {
    local set
    for set in strict reference stencil; do row $STANDARD 1 --kernels="$set"; done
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

readonly GROUPS_IN_ORDER=(boxes layouts smoothers kernels isas models)
(($#)) || set -- "${GROUPS_IN_ORDER[@]}"
for group; do
    [[ " ${GROUPS_IN_ORDER[*]} " == *" $group "* ]] ||
        { echo "There is no group '$group'. Choose from: ${GROUPS_IN_ORDER[*]}." >&2 && exit 2; }
done
if [[ $* != models ]]; then
    echo '| Box a rank | Ranks x threads | Options | GFLOP/s | Iterations | Set-up share |' \
        'Set-up core-ns a row | GFLOP/s per GB/s | Peak bytes a row |'
    echo '|---|---|---|---|---|---|---|---|---|'
fi
for group; do "$group"; done
