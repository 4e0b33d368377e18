format: 1
description: "LLVM #79236 as drafted. The legalizer puts a hard wait after each access,
  on a counter that it picks by the instruction's class."
extends: sound
promises: [precise, soft-wait-purity]

remove: [precise-memory]

legalizer:
  precise-wait:
    when: {operation: [load..cmpxchg, dma, sample..argument]}
    precedes: gfx6-load-bypass
    after:
      - when: {instruction: scalar}
        steps: wait kmcnt(0)
      - when: {instruction: [ds, flat]}
        steps: wait dscnt(0)
      - when: {instruction: buffer..image,
               any: [{returns: true}, {operation: dma}]}
        steps: wait loadcnt(0)
      - when: {instruction: buffer..image, operation: store..cmpxchg,
               returns: false}
        steps: wait storecnt(0)
