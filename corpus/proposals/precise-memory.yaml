format: 1
description: "LLVM #79236 as landed, on every target. Waitcnt insertion drains whatever
  is in flight after each access."
extends: sound
promises: [precise, soft-wait-purity]

waitcnt:
  rules:
    precise-memory:
      when: {operation: [load..cmpxchg, dma, sample..argument]}
