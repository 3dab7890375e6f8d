#!/bin/bash
call_etcd "$CALL" "$REQUEST" || fail "etcd did not accept $CALL."
