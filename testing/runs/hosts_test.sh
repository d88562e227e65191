#!/usr/bin/env bash
# A plain run on several hosts.
# shellcheck source=testing/runs/hosts.sh
source "$(dirname "$0")/hosts.sh"

test_every_host_is_in_the_report() {
    need_hosts
    expect_status 0 on_three_hosts "$XHPCG" -n16 --json
    expect_valid
    expect_value Provenance::Nodes 3
    expect_match '^Health::Suspect=' out.txt
    python3 - HPCG-*.json <<'PYTHON'
import json, sys
nodes = json.load(open(sys.argv[1]))["nodes"]
assert [(node["host"], node["first_rank"], node["ranks"]) for node in nodes] == [("node1", 0, 2), ("node2", 2, 2), ("node3", 4, 2)]
for node in nodes:
    assert all(figure > 0 for key, figure in node.items() if key not in ("host", "first_rank", "least_cpu_share", "suspect")), node
PYTHON
}

run_tests
