format: 1
description: As fence-only, but write-backs and invalidates are no counter events.
extends: fence-only

waitcnt:
  counters: {buffer_wbl2: none, global_wb: none, global_inv: none}
