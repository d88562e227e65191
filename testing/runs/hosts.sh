# shellcheck shell=bash
# Several hosts, which are network namespaces. They lie inside a namespace that the test makes, and
# so vanish with it.
# shellcheck source=testing/runs/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export NET=10.77.0

# launch_on_three_hosts COMMAND...: two ranks on each. The first host is also the switch.
launch_on_three_hosts() {
    mount -t tmpfs none /run
    hostname node1
    ip link set lo up
    ip link add eth0 up type bridge
    ip address add "$NET.1/24" dev eth0
    local host
    for host in 2 3; do
        ip netns add "node$host"
        ip link add "port$host" up master eth0 type veth peer name eth0 netns "node$host"
        ip -n "node$host" address add "$NET.$host/24" dev eth0
        ip -n "node$host" link set eth0 up
        ip -n "node$host" link set lo up
    done
    timeout 100 mpirun --mca plm_rsh_agent "$PWD/remote-shell" --mca plm_rsh_no_tree_spawn 1 \
        --mca pml ob1 --mca btl tcp,self --mca btl_tcp_if_include "$NET.0/24" \
        --mca oob_tcp_if_include "$NET.0/24" --mca mpi_yield_when_idle 1 --bind-to none \
        -x OMP_NUM_THREADS -H "$NET.1:2,$NET.2:2,$NET.3:2" "$@"
}

need_hosts() {
    need ip nsenter unshare
    mpirun --version | grep -q 'Open MPI' || skip "the launcher is not Open MPI's"
    unshare -rnmu sh -c 'mount -t tmpfs none /run && ip netns add probe && ip link add type veth &&
        ip link add type bridge' 2>/dev/null || skip "no network namespaces can be made here"
    cat >remote-shell <<'SHELL'
#!/bin/sh
host=node${1##*.}
shift
exec nsenter --net="/run/netns/$host" unshare --uts sh -c "hostname $host; $*"
SHELL
    chmod +x remote-shell
    export -f launch_on_three_hosts
}

# on_three_hosts COMMAND...: after need_hosts.
on_three_hosts() {
    unshare -rnmu bash -ec 'launch_on_three_hosts "$@"' - "$@"
}
