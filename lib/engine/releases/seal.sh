#!/bin/bash
# Digests standard input under a key that only the masters have, so that nobody can test guesses against the result.
sha256sum | cat "$PKI"/sa.key - | sha256sum | cut -c 1-32
