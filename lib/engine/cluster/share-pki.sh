#!/bin/bash
# Carries the cluster's keys from one master to another, sealed so that only the receiver can read them.
key=/run/kubeup/receiver.key
pki=/etc/kubernetes/pki

case $ACTION in
invite)
  mkdir -p /run/kubeup
  (umask 077 && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=kubeup -days 1 -keyout $key 2>/dev/null)
  ;;
seal)
  tar --create --directory $pki {ca,front-proxy-ca,etcd/ca}.{crt,key} sa.{key,pub} encryption.json |
    openssl cms -encrypt -binary -aes-256-cbc -outform PEM <(echo "$RECEIVER")
  ;;
open)
  trap 'rm -f $key' EXIT
  mkdir -p $pki
  openssl cms -decrypt -binary -inform PEM -inkey $key | tar --extract --directory $pki
  ;;
esac
