format: 1
description: "LLVM #178316. buffer_wbl2 counts on vmcnt."
extends: llvm-22

waitcnt:
  counters: {buffer_wbl2: vmcnt}
