#!/usr/bin/env bash
# An hpcg.dat that release 1.0.0 read gives the run that it gave then. Reports may only gain keys.
# shellcheck source=testing/runs/common.sh
source "$(dirname "$0")/common.sh"

readonly THEN=$ROOT/testing/data/released-1.0.0
# The lines whose values depend on neither the machine nor the clock.
readonly FIXED='Dimensions::|Machine Summary::|::Number of|::Result=|iteration count=|per set=|::Smoother=|::Kernels='

# expect_kept FILTER OLD NEW: the filter makes of NEW all the lines that it makes of OLD, in order.
expect_kept() {
    "$1" "$2" >old.lines
    "$1" "$3" >new.lines
    expect_match . old.lines
    diff --minimal old.lines new.lines >changes || true
    expect_no_match '^<' changes
}

report_keys() { cut -d = -f 1 "$1"; }
fixed_lines() { grep -E "$FIXED" "$1"; }
log_forms() { sed -E 's/-?[0-9][0-9.e+-]*/N/g' "$1" | sort -u; }

json_keys() {
    python3 - "$1" <<'END' | sort -u
import json, sys
def walk(path, node):
    print(path, "number" if type(node) in (int, float) else type(node).__name__)
    if isinstance(node, dict):
        for key, child in node.items(): walk(f"{path}/{key}", child)
    if isinstance(node, list):
        for child in node: walk(f"{path}[]", child)
walk("", json.load(open(sys.argv[1])))
END
}

# ratio_of NAME: this run's figure in the log's line of the tolerance, over the stored one.
ratio_of() {
    grep -h '^Tolerance' hpcg2*.txt "$THEN/log.txt" | grep -Po "$1 \[\K[^]]+" | paste -sd /
}

test_the_same_residuals_and_keys() {
    need python3
    cp "$THEN/hpcg.dat" .
    expect_status 0 launch 2 1 "$XHPCG"
    expect_valid
    expect_kept report_keys "$THEN/report.txt" HPCG-*.txt
    expect_kept fixed_lines "$THEN/report.txt" HPCG-*.txt
    expect_kept json_keys "$THEN/report.json" HPCG-*.json
    expect_kept log_forms "$THEN/log.txt" hpcg2*.txt
    expect_true "$(report_value 'Benchmark Time Summary::Total') >= 2"

    expect_true "($(ratio_of Tolerance) - 1) ^ 2 < 1e-8"
    # The fast solve's residual also depends on the order in which `block` and `color` take their
    # colours, which hpcg.dat does not fix.
    expect_true "($(ratio_of Reached) - 1) ^ 2 < 0.05 ^ 2"
}

run_tests
