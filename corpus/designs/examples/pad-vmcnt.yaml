format: 1
description: "LLVM #221115. Where branches join, the path with fewer vector accesses
  is padded with invalidates of nothing, so that later counts are looser."
extends: sound

waitcnt:
  counters: {buffer_inv: vmcnt}
  rules:
    pad-vmcnt:
      at: join
      when: {family: gfx942}
      before: pad buffer_inv
