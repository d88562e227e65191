#!/usr/bin/env bash
# Builds, checks and measures on one GPU. Needs only nvcc, gcc, g++ and make.
#
#   testing/cuda/on-gpu.sh [SIDE | NX NY NZ]    the box is 256^3 unless given
#
# No failure stops a later step, and the steps that matter most come first.
# LIMIT is the seconds for all of it. BUILD names the build folder, and OUT the folder that keeps
# each step's whole output. SHIM=yes rehearses on the host shim's programs, already built in BUILD.
set -u -o pipefail
cd "$(dirname "$0")/../.." || exit

case $# in
0 | 1) box=("${1:-256}" "${1:-256}" "${1:-256}") ;;
3) box=("$@") ;;
*) echo "Usage: $0 [SIDE | NX NY NZ]" >&2 && exit 2 ;;
esac
readonly LIMIT=${LIMIT:-570}
BUILD=$(realpath -m "${BUILD:-build/variants/gpu}")
OUT=$(realpath -m "${OUT:-$BUILD/results}")
mkdir -p "$OUT/reports" || exit
readonly LOG=$OUT/on-gpu.log
: >"$LOG"
failures=()

# step TITLE MOST_SECONDS PATTERN COMMAND...: shows the lines that match, or the end of a failure.
# The log is written as the command runs, so it outlives this script.
step() {
    local title=$1 limit=$2 pattern=$3 left=$((LIMIT - SECONDS)) output status
    shift 3
    echo "== $title, at $SECONDS s" | tee -a "$LOG"
    ((left < limit)) && limit=$left
    if ((limit <= 0)); then
        failures+=("$title: no time was left")
        return
    fi
    output=$(timeout --kill-after=2 "$limit" "$@" 2>&1 | tee -a "$LOG")
    status=$?
    if ((status == 0)); then
        grep -E -- "$pattern" <<<"$output"
        return
    fi
    grep -v '^ok ' <<<"$output" | tail -n 25
    ((status == 124)) && echo "Stopped after $limit s."
    failures+=("$title")
}

# rate TITLE MOST_SECONDS OPTION...
rate() {
    step "$1" "$2" 'Problem|GFLOP/s|variance|\||Smoother|Bandwidth' \
        "$xhpcg" --device=gpu --output="$OUT/reports" --rt="$seconds" "${@:3}"
}

# build TITLE MOST_SECONDS TARGET...
build() {
    local arch
    arch=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | grep -Exm 1 '[0-9]+')
    step "$1" "$2" '^$' make --keep-going -j "$(nproc)" BUILD="$BUILD" MPI=no CUDA=yes \
        ${arch:+"CUDA_ARCHS=$arch"} "${@:3}"
}

# sanitize TOOL GROUP...
sanitize() {
    step "compute-sanitizer's $1" 45 'SUMMARY' \
        compute-sanitizer --tool "$1" --error-exitcode 9 "$programs/gpu_check" "${@:2}"
}

if [[ ${SHIM:-no} == yes ]]; then
    programs=$BUILD/testing/cuda/shim xhpcg=$programs/xhpcg groups=(graph) seconds=0
else
    programs=$BUILD/testing/cuda xhpcg=$BUILD/xhpcg groups=() seconds=3
    build "Build" 150 "$xhpcg" "$programs"/{gpu_check,tune}
fi

step "GPU tests" 60 '^1\.\.' "$programs/gpu_check" "${groups[@]}"
rate "Rating of tuned" 90 "${box[@]}"
step "Kernels and tuning" 90 . "$programs/tune" "${box[@]}"
# Its reference solve, on the host, takes minutes.
rate "Rating on a quarter of the GPU's memory" 270 --memory=25%
rate "Rating of stencil" 90 "${box[@]}" --kernels=stencil
if [[ ${SHIM:-no} != yes ]]; then
    sanitize memcheck sparse stencil coloring graph
    sanitize racecheck stencil coloring graph
    sanitize synccheck stencil coloring graph
    build "Build of the cuSPARSE comparison" 60 "$programs/cusparse"
    step "cuSPARSE" 30 . "$programs/cusparse" "${box[@]}"
fi

echo "Finished in $SECONDS s. The whole output is in $LOG."
((${#failures[@]} == 0)) && exit
printf 'FAILED: %s\n' "${failures[@]}"
exit 1
