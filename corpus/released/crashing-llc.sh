#!/bin/sh
# Stands in for an llc that crashes on everything.
[ "$1" != --version ] || exec llc-22 --version
kill -SEGV $$
