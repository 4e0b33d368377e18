format: 1
description: "LLVM #175865. gfx1250 waits before global_wb and after global_inv."
extends: llvm-22

legalizer:
  wait-before-writeback:
    when: {family: gfx1250, releases: true, orders: global,
           scope: agent..system}
    before: soft-wait loadcnt(0) storecnt(0)
    precedes: gfx1250-agent-writeback
  wait-after-invalidate:
    when: {family: gfx1250, acquires: true, orders: global,
           scope: agent..system}
    after: soft-wait loadcnt(0)
