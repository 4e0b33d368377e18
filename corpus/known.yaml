# The faults of llc 22, for `wavefence fuzz --known`. They also give findings
# their names. docs/llvm-findings.md explains them.
#
# `cause` is how the test shows the fault on the first of the targets.
format: 2
known:
  # ---- Passes that the engine does not model

  - note: Load reused across an acquire
    upstream: 208631
    releases: "22"
    fault: load-store-vectorizer removes a load that follows an acquire
    cause: wrong-code:lost-load
    targets: all
    test: regressions/load-reused-across-acquire.litmus

  - note: Failure ordering of cmpxchg ignored
    upstream: 210545
    releases: 14 to 22
    fault:
      - licm moves a load above a cmpxchg that acquires only on failure
      - licm moves a store above a cmpxchg that acquires only on failure
      - gvn moves a load above a cmpxchg that acquires only on failure
    cause: wrong-code:value with loop
    targets: all
    test: regressions/load-hoisted-over-failed-cmpxchg.litmus

  # In regressions/load-sunk-past-barrier.ll the fence is a barrier's.
  - note: Load sunk past a release fence
    upstream: 181708
    releases: 14 to 22
    fault: machine-sink moves a load below a release fence
    cause: wait:load with branch
    targets: all
    test: regressions/load-sunk-past-release-fence.litmus

  # In regressions/buffer-load-hoisted-over-acquire.ll it goes the other way.
  - note: Buffer load moved past an atomic
    upstream: 210631
    releases: 19 to 22
    fault:
      - sink moves a load below a release store
      - sink moves a load below a release update
      - licm moves a load above an acquire load
      - licm moves a load above an acquire update
    cause: wrong-code:lost-load with loop, buffer
    targets: all
    test: regressions/buffer-load-sunk-past-release.litmus

  # regressions/buffer-acquire-moved.litmus is the same fault: the load has
  # become a plain one, which other passes are free to move. So is
  # regressions/buffer-update-as-loop.litmus, and
  # regressions/buffer-flag-in-callee.litmus.
  - note: Buffer atomics lose their scope
    upstream: 213585
    releases: 19 to 22
    fault:
      - amdgpu-lower-buffer-fat-pointers drops the ordering of a buffer load
      - amdgpu-lower-buffer-fat-pointers drops the ordering of a buffer store
      - amdgpu-lower-buffer-fat-pointers drops the ordering of a buffer update
      - design:buffer-atomic
    cause: scope:load with buffer
    targets: all
    test: litmus/buffer-flag.litmus

  - note: Volatile update made a load
    upstream: 193562
    releases: 17 to 22
    fault: atomic-expand drops the volatile of an update
    cause: wrong-code:lost-write with volatile
    targets: all
    test: regressions/volatile-rmw-made-a-load.litmus

  - note: Lanes of a volatile update merged
    upstream: 223927
    releases: 17 to 22
    fault: amdgpu-atomic-optimizer merges the lanes of a volatile update
    cause: wrong-code:merged-lanes with volatile
    targets: [gfx942, all]
    test: regressions/volatile-update-merged.ll

  - note: Scope lost when tails are merged
    upstream: 199892
    releases: 14 to 22
    fault:
      - branch-folder changes the scope of a load
      - branch-folder changes the scope of a store
      - branch-folder changes the scope of an update
    cause: scope:load with branch
    targets: [gfx700, all]
    test: regressions/scope-lost-in-tail-merge.ll

  - note: Volatile buffer loads merged
    releases: 19 to 22
    fault: amdgpu-lower-buffer-fat-pointers drops the volatile of a load
    cause: wrong-code:lost-load with volatile, buffer
    targets: all
    test: regressions/volatile-buffer-loads-merged.litmus

  - note: Flag of a weak buffer cmpxchg is poison
    upstream: 203033
    releases: 19 to 22
    fault: amdgpu-lower-buffer-fat-pointers leaves the flag of a cmpxchg poison
    cause: wrong-code:value with buffer
    targets: all
    test: regressions/weak-buffer-cmpxchg-flag.litmus

  - note: Scalar load after an acquire
    upstream: 219991
    releases: 14 to 22
    fault:
      - amdgpu-isel makes a load scalar
      - regbankselect makes a load scalar
      - design:scalar-load
    cause: invalidate:scalar-load with uniform
    targets: all
    test: litmus/uniform-load-after-acquire.litmus

  # Also regressions/store-passes-dma-in-dead-loop.ll,
  # regressions/store-passes-merged-dma.ll and regressions/split-store-passes-dma.ll.
  - note: DMA and a store to its source change places
    releases: 18 to 22
    fault:
      - machine-scheduler swaps a store and a DMA
      - machine-scheduler swaps a DMA and a store
      - postmisched swaps a store and a DMA
      - postmisched swaps a DMA and a store
    cause: wrong-code:order with dma
    targets: &dma [gfx900, gfx90a, gfx942, gfx1030, gfx1030+cumode]
    test: regressions/dma-passes-store.litmus

  - note: Accesses change places across an export
    releases: 14 to 22
    fault:
      - machine-scheduler reorders accesses across an export
      - postmisched reorders accesses across an export
    cause: wrong-code:order
    targets: [gfx700, all]
    test: regressions/atomics-swapped-across-export.ll

  - note: Aperture read through a null pointer
    releases: 18 to 22
    fault:
      - amdgpu-isel loads from a fixed address
      - instruction-select loads from a fixed address
    cause: wrong-code:run with flat, form=call, form=addrspacecast
    targets: [gfx700, gfx803]
    test: regressions/aperture-from-null.litmus

  - note: Divergent value kept in a scalar register
    releases: 20 to 22
    fault: regbankselect keeps a divergent join in a scalar register
    cause: wrong-code:value with branch, -global-isel
    targets: [gfx900, all]
    test: regressions/divergent-join-in-sgpr.litmus

  - note: Value set while EXEC is 0
    releases: 19 to 22
    fault:
      - phi-node-elimination sets a vector register while EXEC is 0
      - machine-sink sets a vector register while EXEC is 0
      - early-machinelicm sets a vector register while EXEC is 0
    cause: wrong-code:value with form=call, -global-isel
    targets: [gfx900, all]
    test: regressions/value-set-with-exec-zero.litmus

  # ---- Waitcnt insertion

  - note: Write-back not awaited
    upstream: 178316
    releases: 18 to 22
    fault: design:counters.buffer_wbl2
    cause: wait:writeback with relay
    targets: [gfx942, gfx942+tgsplit, gfx90a, gfx90a+tgsplit]
    test: regressions/writeback-not-awaited-by-relay.litmus

  - note: Release in a loop
    upstream: 220357
    releases: 18 to 22
    fault: [design:soft-waits, design:S_WAITCNT_lds_direct]
    cause: wait:store with loop
    targets: all
    test: regressions/seq-cst-load-in-loop.litmus

  # Only its pattern names it in regressions/dma-counted-after-scalar-load.mir.
  - note: DMA counted on lgkmcnt
    upstream: 179305
    releases: "22"
    fault:
      - design:counters.global-dma
      - si-insert-waitcnts takes a DMA to count on lgkmcnt
    cause: hazard:lds with dma
    targets: *dma
    test: regressions/dma-counted-on-lgkm.litmus

  - note: DMA forgotten at a join
    releases: 21 and 22
    fault: design:join-dmas-by-position
    cause: wait:dma with branch
    targets: *dma
    test: regressions/dma-lost-at-join.litmus

  # regressions/dma-lost-under-global-isel.litmus needs no metadata in the IR.
  # Also regressions/swizzle-between-dma-and-read.ll.
  - note: DMA forgotten under alias metadata
    releases: 21 and 22
    fault: design:alias-data-hides-dma
    cause: wait:dma with form=alias-scopes
    targets: *dma
    test: regressions/dma-lost-to-alias-metadata.litmus

  # Also regressions/split-read-after-dma.ll and
  # regressions/other-array-then-second-word.ll.
  - note: DMA taken to write one lane's word
    releases: 21 and 22
    fault:
      - design:dma-covers-one-lane
      - machine-scheduler swaps a DMA and a load
      - machine-scheduler swaps a load and a DMA
      - postmisched swaps a DMA and a load
      - postmisched swaps a load and a DMA
    cause: wait:dma with lanes, array
    targets: *dma
    test: regressions/dma-covers-one-lane.litmus

  # Also regressions/store-stands-for-second-dma.ll.
  - note: Earlier store stands for a DMA
    releases: 21 and 22
    fault: design:first-store-stands-for-array
    cause: wait:dma with array
    targets: *dma
    test: regressions/store-stands-for-dma.litmus

  # On other targets: regressions/flat-load-then-sample.litmus and
  # regressions/global-load-then-sample.litmus.
  - note: Flat load overwritten by a sample or BVH read
    releases: 14 to 22
    fault: design:overwrite-ignores-flat
    cause: hazard:flat with flat, bvh
    targets: [gfx1030, gfx1030+cumode, gfx700, gfx803, gfx900, gfx1100,
              gfx1100+cumode, gfx1150, gfx1150+cumode]
    test: regressions/flat-load-then-bvh.litmus

  - note: Flat access to LDS counted as a younger load
    releases: 14 to 22
    fault: design:full-count-retires
    cause: hazard:flat with flat
    targets: [gfx700, gfx803, gfx900]
    test: regressions/flat-lds-counted-as-younger.litmus

  - note: Atomic that reuses a register can be replayed
    releases: 21 and 22
    fault: design:overwrite-retires-xcnt
    cause: wait:translation
    targets: [gfx1250]
    test: regressions/narrow-atomic-replayed.litmus

  # In regressions/vector-access-taken-for-xcnt.mir an access stands for the wait.
  # So it does in regressions/scalar-invalidate-taken-for-xcnt.ll.
  - note: Scalar wait taken for xcnt
    releases: 21 and 22
    fault: design:scalar-wait-retires-xcnt
    cause: hazard:source with branch
    targets: [gfx1250]
    test: regressions/scalar-wait-taken-for-xcnt.litmus

  - note: Reload taken to wait for a whole spill
    releases: 21 and 22
    fault: si-insert-waitcnts takes a reload to wait for every part of a spill
    cause: hazard:source
    targets: [gfx1250]
    test: regressions/reload-taken-for-whole-spill.mir

  - note: Store does not wait for a scalar load
    upstream: 203610
    releases: 14 to 22
    fault: si-insert-waitcnts breaks the scalar-load obligation by wait:scalar-load
    cause: wait:scalar-load
    targets: [gfx900, all]
    test: regressions/store-overtakes-scalar-load.ll

  # Also regressions/alu-source-after-barrier-init.ll.
  - note: Load overwrites a source of the ALU
    upstream: 201619
    releases: "22"
    fault: si-insert-waitcnts lets a wave overwrite a source of an unfinished ALU instruction
    cause: hazard:va-vdst-source with -amdgpu-expert-scheduling-mode
    targets: &gfx12 [gfx1200, gfx1200+cumode, gfx1250]
    test: regressions/load-overwrites-alu-source.mir

  - note: Another wait taken for vm_vsrc
    upstream: 178711
    releases: "22"
    fault: si-insert-waitcnts takes a wait for one access to free the sources of another
    cause: hazard:vm-vsrc with -amdgpu-expert-scheduling-mode
    targets: *gfx12
    test: regressions/other-wait-taken-for-vm-vsrc.mir

  - note: Copy taken for an ALU instruction
    upstream: 203292
    releases: "22"
    fault:
      - si-insert-waitcnts lets a wave use the result of an unfinished ALU instruction
      - si-insert-waitcnts lets an access overwrite the result of an unfinished ALU instruction
      - si-insert-waitcnts lets a wave overwrite a source of an unfinished dma
      - si-insert-waitcnts waits with too high a count for an unfinished ALU instruction
    cause: hazard:va-vdst with async, -amdgpu-expert-scheduling-mode
    targets: [gfx1250]
    test: regressions/copy-taken-for-alu.mir

  - note: Doubles counted in the wrong pipe
    upstream: 190391
    releases: "22"
    fault: si-insert-waitcnts takes two pipes of the ALU to finish in order
    cause: hazard:va-vdst with -amdgpu-expert-scheduling-mode
    targets: *gfx12
    test: regressions/double-taken-for-single.mir

  - note: Author's count trusted across flat accesses
    releases: 15 to 22
    fault: design:count-retires-flat
    cause: hazard:flat with flat
    targets: [gfx90a, gfx90a+tgsplit, gfx942, gfx942+tgsplit, gfx700, gfx803, gfx900]
    test: regressions/own-count-retires-flat.ll

  - note: Barrier signal counted after its wait
    releases: "22"
    fault: si-insert-waitcnts waits with too high a count for an unfinished message
    cause: hazard:message
    targets: *gfx12
    test: regressions/signal-counted-after-its-wait.mir

  - note: Scratch freed with a store in flight
    upstream: 178401
    releases: 15 to 22
    fault: si-insert-waitcnts leaves the hazard scratch-at-dealloc of an unfinished store
    cause: hazard:dealloc with branch, loop
    targets: [gfx1200, gfx1200+cumode, gfx1100, gfx1100+cumode, gfx1150,
              gfx1150+cumode]
    test: regressions/scratch-freed-after-loop.mir

  - note: Long branch overwrites a load's registers
    releases: 14 to 22
    fault: branch-relaxation takes a register that an unfinished access uses
    cause: hazard:scalar with branch, volatile
    targets: [gfx942, all]
    test: regressions/long-branch-over-scalar-load.ll

  - note: Full export count trusted across kinds
    releases: 14 to 22
    fault: si-insert-waitcnts takes a full expcnt to retire an access of another kind
    cause: hazard:source
    targets: [gfx900, all]
    test: regressions/position-behind-seven-parameters.ll

  # So is a GDS access: regressions/gds-before-early-exit.ll.
  - note: Export not awaited before an early exit
    releases: 14 to 22
    fault:
      - si-insert-waitcnts lets a wave change the lanes of an unfinished export
      - si-insert-waitcnts lets a wave change the lanes of an unfinished LDS access
    cause: hazard:source
    targets: [gfx1030, all]
    test: regressions/export-before-early-exit.ll

  # ---- The legalizer

  # Before gfx12 the wait for LDS hides it, unless the release leaves LDS out.
  # regressions/scalar-load-outlives-release.litmus is a plain release on gfx12.
  - note: Release does not wait for a scalar load
    releases: 14 to 22
    fault: design:release-wait-scalar
    cause: wait:scalar-load with uniform, one-as
    targets: all
    test: regressions/scalar-load-outlives-one-as-release.litmus

  - note: Wider release does not wait for a DMA
    releases: 19 to 22
    fault: design:dma-at-wider-release
    cause: wait:dma with tag
    targets: [gfx90a, gfx900, gfx942, gfx1030, gfx1030+cumode]
    test: designs/witnesses/dma-at-wider-release.litmus

  - note: Write-back and invalidate lack their waits
    upstream: 175865
    releases: 21 and 22
    fault:
      - design:gfx1250-wait-before-writeback
      - design:gfx1250-wait-after-invalidate
      - design:release-wait-invalidate
      - design:return-leaves-invalidate
    cause: wait:store
    targets: [gfx1250]
    test: litmus/message-passing.litmus

  - note: Workgroup release not passed on
    releases: 14 to 22
    fault: [design:release-wait-transitive, design:seq-cst-store-wait]
    cause: wait:store with relay
    targets: [gfx600, gfx700, gfx803, gfx900, gfx90a, gfx942]
    test: litmus/workgroup-then-agent.litmus

  - note: Write-back before the acquire
    releases: 14 to 22
    fault:
      - design:release-wait-before-writeback
      - design:acquire-wait-lds-before-writeback
    cause: wait:load with relay
    targets: [gfx90a, gfx90a+tgsplit, gfx942, gfx942+tgsplit, gfx1200,
              gfx1200+cumode, gfx1250]
    test: regressions/writeback-before-acquire.litmus

  - note: Forwarded store not passed on
    releases: 14 to 22
    fault:
      - design:workgroup-load-bypass-gfx10
      - design:workgroup-load-bypass-gfx11
      - design:workgroup-load-bypass-gfx12
    cause: scope:load with relay
    targets: [gfx1030, gfx1030+cumode, gfx1100+cumode, gfx1150+cumode, gfx1200,
              gfx1200+cumode]
    test: designs/witnesses/workgroup-load-bypass.litmus

  - note: Tagged fence does not wait for its flag
    releases: 19 to 22
    fault: [design:acquire-wait-lds-flag, design:acquire-wait-global-flag]
    cause: wait:lds with tag
    targets: all
    test: regressions/tagged-fence-skips-its-flag.litmus

  # regressions/one-as-lds-then-dma.litmus shows the acquire.
  - note: One-as ordering of LDS
    releases: 14 to 22
    fault: [design:release-wait-one-as, design:acquire-wait-one-as]
    cause: wait:lds with one-as, flat
    targets: [gfx700, all]
    test: regressions/one-as-flat-lds.litmus
