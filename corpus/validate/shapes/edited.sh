#!/bin/sh
# Stands in for an llc with a fault: the sed script in EDIT changes its assembly.
case "$1" in --version) exec llc-22 --version ;; esac
llc-22 "$@" | sed -E "$EDIT"
