#!/bin/bash
begin_change
rm -rf --one-file-system -- "${BRICKS:?}/${VOLUME:?}".*
