format: 1
description: "LLVM #220694. buffer_inv counts on vmcnt, and a return does not wait for
  it alone."
extends: no-invalidate-wait-at-return

waitcnt:
  counters: {buffer_inv: vmcnt}
