# shellcheck shell=bash
# What the quick and the slow tests of valid runs share.
# shellcheck source=testing/runs/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# three_sets RANKS THREADS OPTION...: by a clock that makes each last 700 s.
three_sets() {
    FAULT=long-sets expect_status 0 launch "$1" "$2" "$FAULTY_XHPCG" --rt=1800 "${@:3}"
    expect_valid
    expect_value 'Implementation::Timed sets' 3
    expect_value 'Machine Summary::Distributed Processes' "$1"
    expect_value 'Machine Summary::Threads per processes' "$2"
}

# each_smoother_on RANKSxTHREADS...
each_smoother_on() {
    local smoother layout
    for smoother in level block color; do
        for layout in "$@"; do
            three_sets "${layout%x*}" "${layout#*x}" -n16 --smoother=$smoother
            expect_count 4 "^Implementation::Level .::Smoother=$smoother$" HPCG-*.txt
            forget_run
        done
    done
}
