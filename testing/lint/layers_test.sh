#!/usr/bin/env bash
# Includes run one way through the layers, and the check notices each way in which they might not.
# shellcheck source=testing/runs/lib.sh
source "$(dirname "$0")/../runs/lib.sh"

readonly LAYERS=$ROOT/testing/lint/layers.py

test_includes_run_one_way() {
    need python3
    cd "$ROOT"
    python3 "$LAYERS"
}

# expect_refused FILE INCLUDE MESSAGE: in a small tree that is otherwise right.
expect_refused() {
    rm -rf src cuda testing
    mkdir -p src/{base,report,cpu/sparse,cpu/stencil,new} cuda/{sparse,stencil} testing
    touch src/{base/low,report/high,cpu/cpu,cpu/stencil/lines}.h cuda/{gpu,stencil/tile}.cuh testing/tap.h
    echo '#include "base/low.h"' | tee src/base/user.h src/cpu/sparse/pack.h cuda/sparse/pack.cuh
    expect_status 0 python3 "$LAYERS"
    echo "#include $2" >>"$1"
    expect_status 1 python3 "$LAYERS"
    expect_match "$3" err.txt
}

test_each_wrong_include_is_named() {
    need python3
    expect_refused src/base/a.c '"report/high.h"' '^src/base/a.c includes src/report/high.h$'
    expect_refused src/base/a.c '"../report/high.h"' 'includes src/report/high.h$'
    expect_refused src/base/a.c '<report/high.h>' 'includes src/report/high.h$'
    expect_refused src/report/a.c '"tap.h"' 'includes testing/tap.h$'
    expect_refused cuda/sparse/a.cu '"cpu/cpu.h"' 'includes src/cpu/cpu.h$'
    expect_refused src/cpu/a.c '"gpu.cuh"' 'includes cuda/gpu.cuh$'
    expect_refused src/cpu/sparse/a.c '"cpu/stencil/lines.h"' 'includes src/cpu/stencil/lines.h$'
    expect_refused cuda/sparse/a.cu '"stencil/tile.cuh"' 'includes cuda/stencil/tile.cuh$'
    expect_refused src/new/a.c '"base/low.h"' '^src/new/a.c is in no layer$'
    expect_refused src/base/low.h '"base/user.h"' '^a cycle: .*src/base/user.h'
}

run_tests
