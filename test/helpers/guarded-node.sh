#!/usr/bin/env bash
# Joins three new network namespaces as pod, node and server, with no route out. Says what reaches the server's two
# addresses, before and after the node loads the nftables rules in RULES. Run it under `unshare --net --mount`.
set -euo pipefail

mount -t tmpfs none /run
echo 1 >/proc/sys/net/ipv4/ip_forward
# Usage: attach NAMESPACE PREFIX
attach() {
  ip netns add "$1"
  ip link add "$1" type veth peer name eth0 netns "$1"
  ip address add "$2.1/24" dev "$1"
  ip link set "$1" up
  ip -n "$1" address add "$2.2/24" dev eth0
  ip -n "$1" link set eth0 up
  ip -n "$1" route add default via "$2.1"
}
attach pod 198.51.100
attach server 192.0.2
ip -n server address add 192.0.2.3/24 dev eth0

# The server ends with this script, when its input closes.
coproc ip netns exec server node -e '
  const listen = (port) => new Promise((done) => require("net").createServer((c) => c.destroy()).listen(port, done));
  const udp = require("dgram").createSocket("udp4").on("message", (_, from) => udp.send("\n", from.port, from.address));
  udp.bind(53, () => Promise.all([listen(53), listen(80)]).then(() => console.log("ready")));
  process.stdin.on("end", process.exit).resume();'
read -r -t 60 -u "${COPROC[0]}"

# Usage: try LABEL PROTOCOL/ADDRESS/PORT [COMMAND THAT ENTERS A NAMESPACE]
try() {
  # shellcheck disable=SC2016
  local dial='exec 3<>"/dev/$1" && if [[ $1 == udp/* ]]; then echo >&3 && read -r -u 3; fi'
  if "${@:3}" timeout 20 bash -c "$dial" dial "$2" 2>/dev/null; then echo "$1: open"; else echo "$1: closed"; fi
}
try "pod, before the rules" tcp/192.0.2.2/80 ip netns exec pod
nft -f - <<<"$RULES"
nft -f - <<<"$RULES"
try "pod" tcp/192.0.2.2/80 ip netns exec pod
try "pod, DNS over UDP" udp/192.0.2.2/53 ip netns exec pod
try "pod, DNS over TCP" tcp/192.0.2.2/53 ip netns exec pod
try "pod, another address" tcp/192.0.2.3/80 ip netns exec pod
try "host network" tcp/192.0.2.2/80
