format: 1
description: "LLVM #147257. Each fence and ordered atomic gets a soft wait, even an
  empty one, and any soft wait also retires DMAs."
extends: sound

remove: [dma-at-*]

legalizer:
  empty-soft-wait-before:
    when:
      scope: workgroup..system
      any: [{releases: true}, {operation: load, ordering: seq_cst}]
    before: soft-wait
  empty-soft-wait-after:
    when: {scope: workgroup..system, acquires: true}
    after: soft-wait

waitcnt:
  soft-waits:
    retire: dma
