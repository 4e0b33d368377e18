#!/bin/sh
# Stands in for an llc that has marks. Each becomes a wait that does nothing, and
# each wait for one becomes a wait for all but COUNT asynchronous copies.
case "$1" in --version) exec llc-22 --version ;; esac
sed -E -e 's/^declare.*asyncmark.*//' \
  -e 's/wait\.asyncmark\(i16 [0-9]+\)/s.wait.asynccnt(i16 '"$COUNT"')/' \
  -e 's/\.asyncmark\(\)/.s.wait.tensorcnt(i16 1)/' | llc-22 "$@"
