format: 1
description: "Floated in LLVM #147257. The legalizer emits fence pseudos and cache
  actions but no counts, and waitcnt insertion derives each wait."
extends: sound

remove: [release-wait-*, acquire-wait-*, dma-at-*]

pseudos:
  RELEASE_FENCE:
    operands: [scope, orders, one-as]
    becomes:
      - when:
          orders: global
          any:
            - {scope: cluster..system}
            - {family: [gfx6..gfx90a, gfx10..gfx1250]}
            - {mode: tgsplit}
        steps: retire load store sample bvh dma writeback invalidate
      - when: {orders: local}
        steps: retire dma
      - when: {orders: local, one-as: false}
        steps: retire lds
  ACQUIRE_FENCE:
    operands: [scope, accesses, one-as]
    becomes:
      - when:
          accesses: global
          any: [{scope: cluster..system}, {mode: [wgp, tgsplit]},
                {family: gfx1250}]
        steps: retire load store
      - when: {accesses: local, one-as: false}
        steps: retire lds

legalizer:
  release-fence:
    when:
      scope: workgroup..system
      any: [{releases: true}, {operation: load, ordering: seq_cst}]
    before: RELEASE_FENCE
    follows: gfx12-system-writeback
  acquire-fence:
    when: {scope: workgroup..system, acquires: true}
    after: ACQUIRE_FENCE
    follows: release-fence
