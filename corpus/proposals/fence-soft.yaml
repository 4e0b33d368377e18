format: 1
description: "LLVM #150167. A pseudo tells waitcnt insertion the ordering, scope and
  address spaces at workgroup scope, and that pass retires DMAs at a release."
extends: sound

remove: [dma-at-*]

pseudos:
  S_WAITCNT_FENCE_soft:
    operands: [ordering, scope, orders]
    becomes:
      - when: {ordering: release..seq_cst, orders: local}
        steps: retire dma

legalizer:
  fence-soft:
    when:
      scope: workgroup
      any: [{releases: true}, {operation: load, ordering: seq_cst}]
    before: S_WAITCNT_FENCE_soft
