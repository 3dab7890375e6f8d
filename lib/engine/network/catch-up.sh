#!/bin/bash
# Prints what changes whenever this node's kube-proxy hears of an endpoint. With SEEN, it first waits for that.
news() {
  curl --silent --fail --noproxy '*' --max-time 2 http://127.0.0.1:10249/metrics |
    awk '/^process_start_time_seconds / { start = $2 } /^kubeproxy_sync_proxy_rules_endpoint_changes_total / { changes = $2 }
      /^kubeproxy_sync_proxy_rules_last_timestamp_seconds/ && $2 > 0 { synced = 1 } END { if (synced) print start, changes }'
}
has_news() { local now && now=$(news) && [[ $now && $now != "$SEEN" ]]; }

if [[ ${SEEN-} ]]; then (wait_for 90 kube-proxy has_news) 2>/dev/null || true; fi
news || true
