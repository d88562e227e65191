#!/usr/bin/env bash
# The official code's residuals on larger boxes and more ranks.
# shellcheck source=testing/runs/residuals.sh
source "$(dirname "$0")/residuals.sh"

readonly SOLVE=$BUILD/testing/golden/residuals

test_reference_kernels() { on_middling_cases "$SOLVE" --kernels=reference; }
test_level_smoother() { on_middling_cases "$SOLVE" --smoother=level; }
test_strict_level_smoother() { on_middling_cases "$SOLVE" --kernels=strict --smoother=level; }
test_matrix_free_kernels() { on_middling_cases "$SOLVE" --kernels=stencil; }
test_the_library() { on_middling_cases "$BUILD/testing/library/hpcg" --smoother=level; }

test_reference_kernels_on_millions_of_rows() { on_large_cases "$SOLVE" --kernels=reference; }
test_level_smoother_on_millions_of_rows() { on_large_cases "$SOLVE" --smoother=level; }

run_tests
