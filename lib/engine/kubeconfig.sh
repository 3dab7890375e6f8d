#!/bin/bash
cat /etc/kubernetes/admin.conf
