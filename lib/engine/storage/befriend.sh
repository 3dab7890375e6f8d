#!/bin/bash
# Has this node's Gluster know the one at ADDRESS, and by that address.
begin_change
is_friend() {
  gluster --mode=script peer probe "$ADDRESS" &&
    gluster peer status | awk -v RS= '/Peer in Cluster \(Connected\)/' |
    grep --fixed-strings --line-regexp -e "Hostname: $ADDRESS" -e "$ADDRESS"
}
wait_for 120 "Gluster on $ADDRESS to join. It needs TCP port 24007" is_friend
