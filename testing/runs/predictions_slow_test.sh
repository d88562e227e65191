#!/usr/bin/env bash
# The plan's figures against real runs, and against the margins that the plan relies on.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

margin() {
    grep -Eho "$1 = [0-9.]+" "$ROOT"/src/benchmark/*.h | grep -Eo '[0-9.]+$'
}

# expect_true_prediction RANKS THREADS SIDE MOST_BYTES_A_ROW OPTION...
expect_true_prediction() {
    local side=$3 most=$4 run=(launch "$1" "$2" "$XHPCG" "-n$3" --device=cpu "${@:5}")
    expect_status 0 "${run[@]}"
    expect_status 0 "${run[@]}" --dry-run
    diff <(grep -v '^Plan' out.txt) <(grep -E '^(Machine|Global|Processor|Local|Linear)' "$(the_report)")
    local peak data planned_peak planned_data
    peak=$(report_value 'Implementation::Peak resident memory per rank (Gbytes)')
    data=$(report_value 'Memory Use Information::Total memory used for data (Gbytes)')
    planned_peak=$(screen_value 'Peak memory per rank (Gbytes)')
    planned_data=$(screen_value 'Data in the timed sets (Gbytes)')
    echo "The peak is $peak GB for $planned_peak planned, and the data $data GB for $planned_data."
    # A run that is accepted fits, and one that is planned to be official is.
    expect_true "$peak <= $(margin PEAK_MARGIN) * $planned_peak"
    expect_true "$planned_data <= $(margin SHARE_MARGIN) * $data"
    # Nor is much refused that would fit, or much more taken than was asked for. Halos are a large
    # part of boxes this small, and are only bounded.
    expect_true "$planned_peak <= ($1 > 1 ? 1.15 : 1.05) * $peak && $data <= 1.05 * $planned_data"
    expect_true "$data < $1 * $peak && $peak * 1e9 <= $most * $side ^ 3 + 100e6"
}

test_one_rank() { expect_true_prediction 1 1 80 715; }
test_one_rank_in_natural_order() { expect_true_prediction 1 1 80 715 --smoother=level; }
test_one_rank_with_strict_colours() { expect_true_prediction 1 1 80 715 --smoother=color --kernels=strict; }
test_matrix_free_kernels() { expect_true_prediction 1 1 80 150 --kernels=stencil; }
test_reference_kernels() { expect_true_prediction 2 1 64 715 --kernels=reference; }
test_several_ranks() { expect_true_prediction 8 4 80 715; }
test_several_ranks_in_natural_order() { expect_true_prediction 4 2 64 715 --smoother=level; }
test_several_ranks_with_blocks() { expect_true_prediction 4 2 64 715 --smoother=block; }
test_several_ranks_with_colours() { expect_true_prediction 4 2 64 715 --smoother=color; }

run_tests
