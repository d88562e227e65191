#!/usr/bin/env bash
# Builds, checks and measures on one GPU, within eight minutes. Needs only nvcc, gcc, g++ and make.
#
#   testing/cuda/on-gpu.sh [SIDE]    SIDE is the cube's, 256 unless given
#
# BUILD names the build folder, and OUT the folder that keeps each step's whole output.
# SHIM=yes rehearses on the host shim's programs, which `make test-programs` has left in BUILD.
set -u -o pipefail
cd "$(dirname "$0")/../.." || exit

readonly SIDE=${1:-256} TOTAL_SECONDS=470
# The largest run starts only with this long left: its reference solve is on the host.
readonly QUARTER_SECONDS=180
BUILD=$(realpath -m "${BUILD:-build/variants/gpu}")
OUT=$(realpath -m "${OUT:-$BUILD/results}")
mkdir -p "$OUT/reports" || exit
readonly LOG=$OUT/on-gpu.log
: >"$LOG"
failures=()

# step TITLE MOST_SECONDS PATTERN COMMAND...: shows the lines that match, or the end of a failure.
step() {
    local title=$1 limit=$2 pattern=$3 left=$((TOTAL_SECONDS - SECONDS)) output status
    shift 3
    echo "== $title, at $SECONDS s" | tee -a "$LOG"
    ((left < limit)) && limit=$((left > 0 ? left : 1))
    output=$(timeout --kill-after=2 "$limit" "$@" 2>&1)
    status=$?
    echo "$output" >>"$LOG"
    if ((status == 0)); then
        grep -E -- "$pattern" <<<"$output"
        return 0
    fi
    grep -v '^ok ' <<<"$output" | tail -n 25
    ((status == 124)) && echo "Stopped after $limit s."
    failures+=("$title")
    return 1
}

# rate TITLE MOST_SECONDS OPTION...
rate() {
    step "$1" "$2" 'Problem|GFLOP/s|variance|\||Smoother|Bandwidth' \
        "$xhpcg" --device=gpu --output="$OUT/reports" "${@:3}"
}

build() {
    local arch
    arch=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | grep -Exm 1 '[0-9]+')
    step "Build" 150 '^$' make -j "$(nproc)" BUILD="$BUILD" MPI=no CUDA=yes ${arch:+"CUDA_ARCHS=$arch"} \
        "$xhpcg" "$programs"/{gpu_check,tune,cusparse}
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
    build || exit
fi

step "GPU tests" 60 '^1\.\.' "$programs/gpu_check" "${groups[@]}"
rate "Rating of tuned" 90 --nx="$SIDE" --rt="$seconds"
step "Kernels and tuning" 60 . "$programs/tune" "$SIDE"
if [[ ${SHIM:-no} != yes ]]; then
    step "cuSPARSE" 30 . "$programs/cusparse" "$SIDE"
    sanitize memcheck sparse stencil graph
    sanitize racecheck stencil graph
    sanitize synccheck stencil graph
fi
rate "Rating of stencil" 90 --nx="$SIDE" --rt="$seconds" --kernels=stencil
if [[ ${SHIM:-no} != yes ]] && ((TOTAL_SECONDS - SECONDS >= QUARTER_SECONDS)); then
    rate "Rating on a quarter of the GPU's memory" "$TOTAL_SECONDS" --memory=25% --rt="$seconds"
fi

echo "Finished in $SECONDS s. The whole output is in $LOG."
((${#failures[@]} == 0)) && exit
printf 'FAILED: %s\n' "${failures[@]}"
exit 1
