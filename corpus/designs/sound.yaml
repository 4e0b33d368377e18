format: 1
name: sound
description: The manual's code sequences, with the waits that the oracles need.
promises: [soft-wait-purity]

# The rules follow "Memory Model" in LLVM 22's AMDGPUUsage. Every rule that
# applies contributes, in this order. Counters go by their gfx12 names; earlier
# families use the counter that holds the same instructions.
#
# A rule's `source` is a row in which its step appears, in each of the tables
# "AMDHSA Memory Model Code Sequences ..." that it lists. A rule that is not in
# the manual has llvm-project's change, a test that fails without it, or both.

pseudos:
  S_WAITCNT_lds_direct:
    becomes: retire dma

legalizer:

  # Atomic accesses bypass the caches that their scope does not share.

  gfx6-load-bypass:
    source: {manual: [GFX6-GFX9, GFX90A],
             row: load atomic / monotonic / agent / global}
    when:
      family: gfx6..gfx90a
      operation: load
      ordering: monotonic..seq_cst
      accesses: global
      any: &beyond-one-cu
        - {scope: cluster..system}
        - {scope: workgroup, mode: [wgp, tgsplit]}
    bits: glc
  gfx942-workgroup-bits:
    source: {manual: GFX942, row: load atomic / monotonic / workgroup / global}
    when: {family: gfx942, operation: [load, store], accesses: global,
           ordering: monotonic..seq_cst, scope: workgroup}
    bits: sc0
  gfx942-agent-bits:
    source: {manual: GFX942, row: load atomic / monotonic / agent / global}
    when: {family: gfx942, operation: [load, store], accesses: global,
           ordering: monotonic..seq_cst, scope: cluster..agent}
    bits: sc1
  gfx942-system-bits:
    source: {manual: GFX942, row: load atomic / monotonic / system / global}
    when: {family: gfx942, operation: [load, store], accesses: global,
           ordering: monotonic..seq_cst, scope: system}
    bits: sc0 sc1
  gfx942-system-rmw-bits: # on these, sc0 means that the old value returns
    source: {manual: GFX942, row: atomicrmw / monotonic / system / global}
    when: {family: gfx942, operation: [atomicrmw, cmpxchg], accesses: global,
           scope: system}
    bits: sc1
  gfx10-load-bypass-l0:
    source: {manual: GFX10-GFX11, row: load atomic / monotonic / agent / global}
    when: {family: gfx10..gfx11.5, operation: load, accesses: global,
           ordering: monotonic..seq_cst, any: *beyond-one-cu}
    bits: glc
  gfx10-load-bypass-l1:
    source: {manual: GFX10-GFX11, row: load atomic / monotonic / agent / global}
    when: {family: gfx10, operation: load, accesses: global,
           ordering: monotonic..seq_cst, scope: cluster..system}
    bits: dlc
  gfx12-engine-bits:
    source: {manual: [GFX12, GFX125x],
             row: load atomic / monotonic / workgroup or cluster / global}
    when:
      operation: load..cmpxchg
      ordering: monotonic..seq_cst
      accesses: global
      any: &shader-engine
        - {family: gfx12, scope: workgroup, mode: wgp}
        - {family: gfx1250, scope: cluster}
    bits: scope:SCOPE_SE
  gfx12-device-bits:
    source: {manual: [GFX12, GFX125x],
             row: load atomic / monotonic / agent / global}
    when:
      operation: load..cmpxchg
      ordering: monotonic..seq_cst
      accesses: global
      any: &device
        - {family: gfx12, scope: cluster..agent}
        - {family: gfx1250, scope: agent}
    bits: scope:SCOPE_DEV
  gfx12-system-bits:
    source: {manual: [GFX12, GFX125x],
             row: load atomic / monotonic / system / global}
    when: {family: gfx12..gfx1250, operation: load..cmpxchg, accesses: global,
           ordering: monotonic..seq_cst, scope: system}
    bits: scope:SCOPE_SYS

  # From gfx10 to gfx12 a workgroup load could take another wave's store from a
  # cache that the store is still passing through, and no release waits for that.

  workgroup-load-bypass-gfx10:
    source: {manual: none, target: gfx1030,
             witness: corpus/designs/witnesses/workgroup-load-bypass.litmus}
    when:
      family: gfx10
      any: &workgroup-load
        - {operation: load, ordering: monotonic..seq_cst, accesses: global,
           scope: workgroup}
    bits: glc dlc
  workgroup-load-bypass-gfx11:
    source: {manual: none, target: gfx1100+cumode,
             witness: corpus/designs/witnesses/workgroup-load-bypass.litmus}
    when: {family: gfx11..gfx11.5, mode: cu, any: *workgroup-load}
    bits: glc
  workgroup-load-bypass-gfx12:
    source: {manual: none, target: gfx1200,
             witness: corpus/designs/witnesses/workgroup-load-bypass.litmus}
    when: {family: gfx12, any: *workgroup-load}
    bits: scope:SCOPE_DEV

  # A release writes back the caches that can hold dirty lines. It passes on the
  # writes that it has read or acquired, so those reads must be complete first.

  acquire-wait-lds-before-writeback:
    source: {manual: none, target: gfx942,
             witness: corpus/designs/witnesses/acquire-wait-lds-before-writeback.litmus}
    when:
      operation: fence
      ordering: acq_rel..seq_cst
      one-as: false
      orders: global
      mode: [cu, wgp]
      any:
        - {family: [gfx90a..gfx942, gfx12..gfx1250], scope: system}
        - {family: gfx942, scope: cluster..agent}
        - {family: gfx1250, scope: agent}
    before: soft-wait dscnt(0)
  release-wait-before-writeback:
    source: {manual: none, target: gfx942,
             witness: corpus/designs/witnesses/release-wait-before-writeback.litmus}
    when:
      releases: true
      orders: global
      any:
        - {family: [gfx90a..gfx942, gfx12], scope: system}
        - {family: gfx942, mode: tgsplit, scope: cluster..agent}
    before: soft-wait loadcnt(0)
  gfx1250-wait-before-writeback: # global_wb misses what has not reached L2
    source: {manual: none, change: 175865, target: gfx1250,
             witness: corpus/litmus/message-passing.litmus}
    when: {family: gfx1250, releases: true, orders: global,
           scope: agent..system}
    before: soft-wait loadcnt(0) storecnt(0)

  gfx90a-system-writeback:
    source: {manual: GFX90A, row: store atomic / release / system / global}
    when: {family: gfx90a, releases: true, orders: global, scope: system}
    before: buffer_wbl2
  gfx942-agent-writeback:
    source: {manual: GFX942, row: store atomic / release / agent / global}
    when: {family: gfx942, releases: true, orders: global,
           scope: cluster..agent}
    before: buffer_wbl2 sc1
  gfx942-system-writeback:
    source: {manual: GFX942, row: store atomic / release / system / global}
    when: {family: gfx942, releases: true, orders: global, scope: system}
    before: buffer_wbl2 sc0 sc1
  gfx1250-agent-writeback:
    source: {manual: GFX125x, row: store atomic / release / agent / global}
    when: {family: gfx1250, releases: true, orders: global, scope: agent}
    before: global_wb scope:SCOPE_DEV
  gfx12-system-writeback:
    source: {manual: [GFX12, GFX125x],
             row: store atomic / release / system / global}
    when: {family: gfx12..gfx1250, releases: true, orders: global,
           scope: system}
    before: global_wb scope:SCOPE_SYS

  # A release, and a seq_cst load, wait for what came before them.

  release-wait-global:
    source: {manual: &every-table
               [GFX6-GFX9, GFX90A, GFX942, GFX10-GFX11, GFX12, GFX125x],
             row: store atomic / release / agent / global}
    when:
      orders: global
      any:
        - scope: cluster..system
          any: &release-side
            - {releases: true}
            - {operation: load, ordering: seq_cst}
        - {scope: workgroup, mode: tgsplit, any: *release-side}
        - {scope: workgroup, family: gfx10..gfx1250, any: *release-side}
    before: soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0)
  release-wait-transitive: # another wave may pass the release on at agent scope
    source: {manual: none, target: gfx900,
             witness: corpus/litmus/workgroup-then-agent.litmus}
    when: {family: gfx6..gfx90a, mode: cu, releases: true, orders: global,
           scope: workgroup}
    before: soft-wait vmcnt(0)
  release-wait-lds: # LDS is in order, so only the other space needs this
    source: {manual: *every-table, row: store atomic / release / agent / global}
    when:
      one-as: false
      scope: workgroup..system
      any:
        - {mode: [cu, wgp], orders: local, any: *release-side}
        - {mode: tgsplit, tagged: false, any: *release-side}
    before: soft-wait dscnt(0)
  release-wait-one-as: # DS and flat accesses to LDS are in no order
    source: {manual: none, target: gfx942,
             witness: corpus/designs/witnesses/release-wait-one-as.litmus}
    when: {family: gfx7..gfx1250, mode: [cu, wgp], one-as: true,
           orders: local, scope: workgroup..system, any: *release-side}
    before: soft-wait dscnt(0)
  dma-at-workgroup-release:
    source: {manual: none, change: 150887, target: gfx942,
             witness: corpus/litmus/dma-then-barrier.litmus}
    when: {family: gfx9..gfx10, mode: [cu, wgp], orders: local,
           scope: workgroup, any: *release-side}
    before: S_WAITCNT_lds_direct
  dma-at-wider-release: # a fence tagged `local` has no other wait for it
    source: {manual: none, target: gfx942,
             witness: corpus/designs/witnesses/dma-at-wider-release.litmus}
    when: {family: gfx9..gfx10, mode: [cu, wgp], releases: true,
           orders: only-local, scope: cluster..system}
    before: S_WAITCNT_lds_direct

  # The total order runs on through workgroup operations, which here do not wait
  # for a store that must be seen beyond the workgroup.

  seq-cst-store-wait:
    source: {manual: none, target: gfx942,
             witness: corpus/designs/witnesses/seq-cst-store-wait.litmus}
    when: {family: gfx6..gfx942, mode: cu, operation: store, ordering: seq_cst,
           accesses: global, scope: cluster..system}
    after: soft-wait vmcnt(0)

  # An acquire waits for the read that it synchronizes through. For a fence,
  # that is any earlier atomic, with or without a result.

  acquire-wait-load:
    source: {manual: *every-table, row: load atomic / acquire / agent / global}
    when:
      acquires: true
      accesses: global
      any:
        - {returns: true, any: &acquire-waits [
            {any: *beyond-one-cu},
            {scope: workgroup, family: gfx1250},
            {scope: workgroup, family: gfx10..gfx12,
             ordering: release..seq_cst}]}
        - {operation: fence, any: *acquire-waits}
    after: soft-wait loadcnt(0)
  acquire-wait-store:
    source: {manual: *every-table, row: atomicrmw / acquire / agent / global}
    when: {acquires: true, accesses: global, returns: false,
           any: *acquire-waits}
    after: soft-wait storecnt(0)
  acquire-wait-lds:
    source: {manual: *every-table,
             row: load atomic / acquire / workgroup / local}
    when:
      acquires: true
      one-as: false
      scope: workgroup..system
      any:
        - {mode: [cu, wgp], accesses: local}
        - {mode: tgsplit, operation: fence, tagged: false}
    after: soft-wait dscnt(0)
  acquire-wait-one-as: # nor is a later DMA in order with either
    source: {manual: none, target: gfx942,
             witness: corpus/designs/witnesses/acquire-wait-one-as.litmus}
    when: {family: gfx7..gfx1250, mode: [cu, wgp], one-as: true, acquires: true,
           accesses: local, scope: workgroup..system}
    after: soft-wait dscnt(0)
  # A tag limits the data that a fence orders, not where its flag is.
  acquire-wait-lds-flag:
    source: {manual: none, target: gfx942,
             witness: corpus/designs/witnesses/acquire-wait-lds-flag.litmus}
    when: {operation: fence, acquires: true, one-as: false, mode: [cu, wgp],
           orders: only-global, scope: workgroup..system}
    after: soft-wait dscnt(0)
  acquire-wait-global-flag:
    source: {manual: none, target: gfx1030,
             witness: corpus/designs/witnesses/acquire-wait-global-flag.litmus}
    when:
      operation: fence
      acquires: true
      one-as: false
      mode: [cu, wgp]
      orders: only-local
      any: [{any: *beyond-one-cu}, {scope: workgroup, family: gfx1250}]
    after: soft-wait loadcnt(0) storecnt(0)

  # Then it invalidates the caches that its scope does not share, the outer
  # ones first, so that an inner one cannot refill with a stale line.

  gfx90a-invalidate-l2:
    source: {manual: GFX90A, row: load atomic / acquire / system / global}
    when: {family: gfx90a, acquires: true, orders: global, scope: system}
    after: buffer_invl2
  gfx6-invalidate:
    source: {manual: GFX6-GFX9, row: load atomic / acquire / agent / global}
    when: {family: gfx6, acquires: true, orders: global, scope: cluster..system}
    after: buffer_wbinvl1
  gfx7-invalidate:
    source: {manual: [GFX6-GFX9, GFX90A],
             row: load atomic / acquire / agent / global}
    when: {family: gfx7..gfx90a, acquires: true, orders: global,
           any: *beyond-one-cu}
    after: buffer_wbinvl1_vol
  gfx942-workgroup-invalidate:
    source: {manual: GFX942, row: load atomic / acquire / workgroup / global}
    when: {family: gfx942, mode: tgsplit, acquires: true, orders: global,
           scope: workgroup}
    after: buffer_inv sc0
  gfx942-agent-invalidate:
    source: {manual: GFX942, row: load atomic / acquire / agent / global}
    when: {family: gfx942, acquires: true, orders: global,
           scope: cluster..agent}
    after: buffer_inv sc1
  gfx942-system-invalidate:
    source: {manual: GFX942, row: load atomic / acquire / system / global}
    when: {family: gfx942, acquires: true, orders: global, scope: system}
    after: buffer_inv sc0 sc1
  gfx10-invalidate-l1:
    source: {manual: GFX10-GFX11, row: load atomic / acquire / agent / global}
    when: {family: gfx10..gfx11.5, acquires: true, orders: global,
           scope: cluster..system}
    after: buffer_gl1_inv
  gfx10-invalidate-l0:
    source: {manual: GFX10-GFX11, row: load atomic / acquire / agent / global}
    when: {family: gfx10..gfx11.5, acquires: true, orders: global,
           any: *beyond-one-cu}
    after: buffer_gl0_inv
  gfx12-engine-invalidate:
    source: {manual: [GFX12, GFX125x],
             row: load atomic / acquire / workgroup or cluster / global}
    when: {acquires: true, orders: global, any: *shader-engine}
    after: global_inv scope:SCOPE_SE
  gfx12-device-invalidate:
    source: {manual: [GFX12, GFX125x],
             row: load atomic / acquire / agent / global}
    when: {acquires: true, orders: global, any: *device}
    after: global_inv scope:SCOPE_DEV
  gfx12-system-invalidate:
    source: {manual: [GFX12, GFX125x],
             row: load atomic / acquire / system / global}
    when: {family: gfx12..gfx1250, acquires: true, orders: global,
           scope: system}
    after: global_inv scope:SCOPE_SYS

  gfx1250-wait-after-invalidate: # a later load can overtake it at L2
    source: {manual: none, change: 175865, target: gfx1250,
             witness: corpus/litmus/message-passing.litmus}
    when: {family: gfx1250, acquires: true, orders: global,
           scope: agent..system}
    after: soft-wait loadcnt(0)

  # A fence that also releases may hand over to another wave at once. On gfx1250
  # that wave's loads can overtake the invalidate.

  release-wait-invalidate:
    source: {manual: none, target: gfx1250,
             witness: corpus/designs/witnesses/release-wait-invalidate.litmus}
    when: {family: gfx1250, operation: fence, ordering: acq_rel..seq_cst,
           orders: global, scope: cluster}
    after: soft-wait loadcnt(0)

  # A volatile access that is not atomic bypasses every cache, and completes
  # before the next instruction.

  volatile-load-glc:
    source: {manual: [GFX6-GFX9, GFX90A, GFX10-GFX11],
             row: load / none / none / global}
    when:
      family: [gfx6..gfx90a, gfx10..gfx11.5]
      any: &volatile-load
        - {operation: [load, dma], ordering: plain, accesses: global,
           volatile: true}
    bits: glc
  volatile-dlc:
    source: {manual: GFX10-GFX11, row: load / none / none / global}
    when:
      any:
        - {family: gfx10..gfx11.5, any: *volatile-load}
        - family: gfx11..gfx11.5
          any: &volatile-store
            - {operation: store, ordering: plain, accesses: global,
               volatile: true}
    bits: dlc
  volatile-gfx942-bits:
    source: {manual: GFX942, row: load / none / none / global}
    when: {family: gfx942, any: &volatile [any: *volatile-load,
                                           any: *volatile-store]}
    bits: sc0 sc1
  volatile-gfx12-bits:
    source: {manual: [GFX12, GFX125x], row: load / none / none / global}
    when: {family: gfx12..gfx1250, any: *volatile}
    bits: scope:SCOPE_SYS
  volatile-gfx12-store-wait: # before a system-scope store that is not atomic
    source: {manual: none, change: 82996}
    when: {family: gfx12, any: *volatile-store}
    before: soft-wait loadcnt(0) storecnt(0) samplecnt(0) bvhcnt(0) kmcnt(0)
  volatile-load-wait:
    source: {manual: *every-table, row: load / none / none / global}
    when: {any: *volatile-load}
    after: soft-wait loadcnt(0) samplecnt(0) bvhcnt(0)
  volatile-store-wait:
    source: {manual: *every-table, row: store / none / none / global}
    when: {any: *volatile-store}
    after: soft-wait storecnt(0)

  # Nontemporal is a hint. Before gfx12, volatile overrides it.

  nontemporal-glc:
    source: {manual: [GFX6-GFX9, GFX90A, GFX10-GFX11],
             row: store / none / none / global}
    when:
      any:
        - family: gfx6..gfx90a
          any: &nontemporal
            - {operation: [load, store, dma], ordering: plain, accesses: global,
               nontemporal: true, volatile: false, instruction: buffer..scratch}
        - {family: gfx10..gfx11.5, operation: store, any: *nontemporal}
    bits: glc
  nontemporal-slc:
    source: {manual: [GFX6-GFX9, GFX90A, GFX10-GFX11],
             row: load / none / none / global}
    when: {family: [gfx6..gfx90a, gfx10..gfx11.5], any: *nontemporal}
    bits: slc
  nontemporal-dlc:
    source: {manual: GFX10-GFX11, row: load / none / none / global}
    when: {family: gfx11..gfx11.5, any: *nontemporal}
    bits: dlc
  nontemporal-gfx942:
    source: {manual: GFX942, row: load / none / none / global}
    when: {family: gfx942, any: *nontemporal}
    bits: nt
  nontemporal-gfx12:
    source: {manual: [GFX12, GFX125x], row: load / none / none / global}
    when: {family: gfx12..gfx1250, operation: [load, store], ordering: plain,
           accesses: global, nontemporal: true, instruction: buffer..scratch}
    bits: th:NT

  # gfx1250 replays accesses after a page fault, which these must not suffer.

  gfx1250-no-replay:
    source: {manual: GFX125x, change: 168852,
             row: store atomic / monotonic / agent / global}
    when:
      family: gfx1250
      accesses: global
      any:
        - {operation: [atomicrmw, cmpxchg]}
        - {operation: store, ordering: unordered..seq_cst}
        - {operation: [load, store], ordering: plain, volatile: true}
    before: soft-wait xcnt(0)

waitcnt:
  soft-waits:
    consumed: fixed-point
  flush-before-loops: true
  wait-for-loads-before:
    [buffer_wbinvl1, buffer_wbinvl1_vol, buffer_gl0_inv, buffer_gl1_inv]
  counters:
    buffer_wbl2: vmcnt
    global_inv: loadcnt
    global_wb: storecnt
    global_wbinv: storecnt
    global-dma: vmcnt
    buffer-dma: vmcnt
  rules:
    own-dma: # a wave sees its own DMA
      source: {manual: none, change: 74537, target: gfx942,
               witness: corpus/litmus/buffer-dma-then-read.litmus}
      when: {family: gfx9..gfx10, operation: load..cmpxchg, accesses: local}
      before: retire aliasing-dma
    lds-store-before-async-store: # the copy is in no order with DS instructions
      source: {manual: none, target: gfx1250,
               witness: corpus/designs/witnesses/lds-store-before-async-store.litmus}
      when: {family: gfx1250, operation: async-dma, from-lds: true}
      before: retire lds
    barrier-drain: # these cannot back off a barrier to handle a memory fault
      source: {manual: none, change: 154970}
      when: {family: gfx6..gfx9, operation: barrier}
      before: soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)
    precise-memory:
      source: {manual: none, change: 79236}
      when: {precise-memory: true, operation: [load..cmpxchg, dma, sample..argument]}
      after:
        - soft-wait vmcnt(0) lgkmcnt(0) expcnt(0)
        - when: {returns: false}
          steps: soft-wait storecnt(0)
