#!/bin/bash
# Creates the token whose secret is on standard input, and prints the CA certificate.
kubectl create --validate=false --filename - >&2
base64 --wrap=0 /etc/kubernetes/pki/ca.crt
