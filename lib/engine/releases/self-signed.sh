#!/bin/bash
# Prints a new key and its certificate. Neither touches the disk.
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 3650 -keyout - \
  -subj "/CN=$NAME" -addext "subjectAltName=DNS:$NAME" -addext basicConstraints=critical,CA:FALSE 2>/dev/null
