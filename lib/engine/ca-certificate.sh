#!/bin/bash
cat /etc/kubernetes/pki/ca.crt
