format: 1
description: "Floated in LLVM #147257. The legalizer emits fence pseudos and cache
  actions but no counts, and waitcnt insertion derives each wait."
extends: sound

remove: [release-wait-*, acquire-wait-*, dma-at-*]

pseudos:
  RELEASE_FENCE:
    operands: [scope, orders]
    becomes:
      - when:
          orders: global
          any: [{scope: cluster..system}, {mode: tgsplit},
                {family: [gfx6..gfx90a, gfx10..gfx1250]}]
        steps: retire load store sample bvh dma writeback invalidate
      - {when: {orders: local}, steps: retire lds dma}
  ACQUIRE_FENCE: # a fence's flag may be in either space
    operands: [operation, scope, accesses]
    becomes:
      - when:
          any:
            - {accesses: global, any: &beyond-one-cu [
                {scope: cluster..system}, {mode: [wgp, tgsplit]},
                {family: gfx1250}]}
            - {operation: fence, any: *beyond-one-cu}
        steps: retire load store
      - {when: {any: [{accesses: local}, {operation: fence}]}, steps: retire lds}

legalizer:
  acquire-fence:
    when: {scope: workgroup..system}
    before: # a write-back comes after the reads whose writes it passes on
      when:
        any: [{operation: fence, acquires: true},
              {releases: true, scope: cluster..system}]
      steps: ACQUIRE_FENCE
    after: {when: {operation: load..cmpxchg, acquires: true}, steps: ACQUIRE_FENCE}
    precedes: gfx90a-system-writeback
  release-fence:
    when:
      scope: workgroup..system
      any: [{releases: true}, {operation: load, ordering: seq_cst}]
    before: RELEASE_FENCE
    follows: gfx12-system-writeback
  seq-cst-store-wait:
    after: RELEASE_FENCE
  release-fence-after-invalidate:
    when: {family: gfx1250, operation: fence, ordering: acq_rel..seq_cst,
           scope: cluster..system}
    after: RELEASE_FENCE
