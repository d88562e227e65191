#!/usr/bin/env bash
# Refusals, --dry-run and --memory.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

# expect_refusal RANKS REGEX OPTION...
expect_refusal() {
    expect_status 2 launch "$1" 1 "$XHPCG" "${@:3}"
    expect_count 1 '^xhpcg: ' err.txt
    expect_match "$2" err.txt
    expect_count 0 . out.txt
    [[ $(echo *) == 'err.txt out.txt' ]] || fail "a refusal left files: $(echo *)"
}

test_bad_input_is_refused_once() {
    expect_refusal 3 '96.*104' --nx=100
    expect_refusal 3 'smoother' -n16 --smother=level
    expect_refusal 3 'process grid|npx' -n16 --npx=2 --npy=2 --npz=1
    expect_refusal 11 'invalid because the ratio' -n16
    expect_refusal 2 'z80' -n16 --isa=z80
    expect_refusal 2 'tuned and strict' -n16 --tune --kernels=stencil
}

test_gpu_without_one_is_refused() {
    expect_refusal 2 '--device=gpu cannot be used\. .' -n16 --device=gpu
}

test_json_without_jansson_is_refused() {
    XHPCG=$FAULTY_XHPCG-without-json expect_refusal 2 'needs the Jansson library' -n16 --json
}

test_a_folder_that_cannot_be_written_is_refused() {
    expect_refusal 2 'Not a directory' -n16 --output=err.txt
    expect_refusal 2 "'/proc' cannot be written" -n16 --output=/proc
}

test_a_box_too_large_is_refused_with_one_that_fits() {
    expect_refusal 8 'does not fit.* with 8 ranks.* largest box that fits is --nx=' -n1200 --output=new
    expect_refusal 2 'for --memory=100%, does not fit' --memory=100%
}

# The limit is the same on every call, unlike a node's free memory.
test_the_largest_box_is_the_largest() {
    local nx ny nz
    ulimit -v 1500000
    expect_status 2 "$XHPCG" -n144 --dry-run
    expect_match 'ulimit -v' err.txt
    read -r nx ny nz < <(grep -Eo -- '--n[xyz]=[0-9]+' err.txt | cut -d = -f 2 | xargs)
    expect_status 0 "$XHPCG" "$nx" "$ny" "$nz" --dry-run
    expect_status 2 "$XHPCG" $((nx + 8)) $((ny + 8)) "$nz" --dry-run
}

test_help_and_version_come_once() {
    expect_status 0 launch 2 1 "$XHPCG" --help
    expect_count 1 '^Usage' out.txt
    expect_status 0 launch 2 1 "$XHPCG" --version
    expect_count 1 'HPCG 3\.1' out.txt
}

test_dry_run_plans_for_other_ranks() {
    expect_status 0 "$XHPCG" --dry-run --ranks=100000 --nx 128 --rt=1800 --output=new
    [[ $(echo *) == 'err.txt out.txt' ]]
    expect_no_match '^[^=]*$' out.txt
    [[ $(screen_value 'Number of Equations') == $((100000 * 128 ** 3)) ]]
    [[ $(screen_value 'Distributed Processes') == 100000 && $(screen_value Plan::Seconds) == 1800 ]]
    expect_match '^Plan::Assumes=1 rank on each node' out.txt
}

test_no_input_means_the_default_box() {
    expect_status 0 "$XHPCG" --dry-run
    expect_match '^Plan::Input=no size was given' out.txt
    expect_match '^Local Domain Dimensions::nx=104$' out.txt
}

test_memory_picks_a_box_that_is_official() {
    expect_status 0 launch 2 1 "$XHPCG" --dry-run --memory=25% --rt=1800
    local share
    share=$(screen_value 'Share that the data fills (%)')
    expect_true "$share >= 25 && $share < 28"
    expect_match '^Plan::Official size and length=yes' out.txt
}

test_the_largest_box_under_ulimit_runs() {
    local box
    export OMP_NUM_THREADS=2
    ulimit -v 600000
    expect_status 2 "$XHPCG" -n96 --smoother=level
    read -ra box < <(grep -Eo -- '--n[xyz]=[0-9]+' err.txt | xargs)
    expect_status 0 "$XHPCG" "${box[@]}" --smoother=level
}

run_tests
