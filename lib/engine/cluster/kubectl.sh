#!/bin/bash
kubectl "${ARGUMENTS[@]}"
