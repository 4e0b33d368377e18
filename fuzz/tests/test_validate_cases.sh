#!/usr/bin/env bash
# Faults of released compilers, in IR, machine IR and HIP, each with its control.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22 clang-22
follows_table corpus/validate
