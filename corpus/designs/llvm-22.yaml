format: 1
name: llvm-22
description: What llc 22's legalizer and waitcnt pass decide, faults included.
extends: sound

# corpus/known.yaml names the fault of llc behind each difference.
remove:
  - release-wait-transitive # corpus/litmus/workgroup-then-agent.litmus
  - dma-at-wider-release
  - seq-cst-store-wait
  - release-wait-one-as
  - workgroup-load-bypass-*
  - release-wait-invalidate
  - gfx1250-wait-before-writeback # LLVM #175865
  - gfx1250-wait-after-invalidate
  - acquire-wait-lds-before-writeback
  - release-wait-before-writeback
  - acquire-wait-one-as
  - acquire-wait-lds-flag
  - lds-store-before-async-store # a copy out of LDS can overtake a store there
  - acquire-wait-global-flag

select:
  # LLVM #213585, corpus/litmus/buffer-flag.litmus
  buffer-atomic:
    when: {pointer: buffer, ordering: unordered..seq_cst}
    before:
      - when: {any: [{releases: true}, {ordering: seq_cst}]}
        steps: fence release
    becomes: plain
    after:
      - when: {any: [{acquires: true}, {ordering: seq_cst}]}
        steps: fence acquire
  # LLVM #219991, corpus/litmus/uniform-load-after-acquire.litmus
  scalar-load:
    when: {operation: load, pointer: uniform, accesses: only-global,
           ordering: plain, volatile: false, clobbered: false}
    becomes: scalar

# LLVM #220357, corpus/litmus/release-in-loop.litmus
pseudos:
  S_WAITCNT_lds_direct:
    consumed: first-visit

waitcnt:
  soft-waits:
    consumed: first-visit
  join-dmas-by-position: true
  alias-data-hides-dma: true
  dma-covers-one-lane: true
  first-store-stands-for-array: true
  scalar-wait-retires-xcnt: true
  full-count-retires: true
  count-retires-flat: true
  counters:
    buffer_wbl2: none # LLVM #178316, corpus/litmus/writeback-not-awaited.litmus
    global-dma: [vmcnt, lgkmcnt] # LLVM #179305
  rules:
    overwrite-ignores-flat:
      when: {instruction: flat}
      assumes: result-in-order
    overwrite-retires-xcnt:
      when: {family: gfx1250, instruction: buffer..image}
      assumes: sources-retired
    return-leaves-invalidate: # no fault: LLVM #169647
      when: {family: gfx12..gfx1250, operation: return}
      leaves: invalidate
