#!/usr/bin/env bash
# Edits of right code that a judge could easily pass in silence.
# shellcheck source=fuzz/tests/expect.sh
. fuzz/tests/expect.sh
needs llc-22
follows_table corpus/silent
