#!/bin/bash
has_api_service() { nft list map ip kube-proxy service-ips | grep --fixed-strings --word-regexp "$API_SERVICE" >/dev/null; }
wait_for 300 "kube-proxy to start on this node" has_api_service
