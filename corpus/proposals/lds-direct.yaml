format: 1
description: "LLVM #150887, in llc 22. S_WAITCNT_lds_direct retires DMAs, at a release
  of exactly workgroup scope that orders LDS."
extends: sound

remove: [dma-at-*]

pseudos:
  S_WAITCNT_lds_direct:
    operands: []
    becomes: retire dma

legalizer:
  lds-direct:
    when:
      scope: workgroup
      orders: local
      any: [{releases: true}, {operation: load, ordering: seq_cst}]
    before: S_WAITCNT_lds_direct
