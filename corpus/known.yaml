# The faults of llc 22, for `wavefence fuzz --known`. docs/llvm-findings.md
# explains them.
format: 1
known:
  - note: "Write-back not awaited (llvm #178316)"
    cause: [wait:writeback with ...]
    targets: [gfx942, gfx942+tgsplit, gfx90a, gfx90a+tgsplit]
    test: regressions/writeback-not-awaited-by-relay.litmus

  - note: "Release in a loop (llvm #220357)"
    cause:
      - wait:store with loop, ...
      - wait:load with loop, ...
      - wait:lds with loop, ...
      - wait:dma with loop, ...
      - wait:scalar-load with loop, ...
      - wait:invalidate with loop, ...
    targets: all
    test: regressions/seq-cst-load-in-loop.litmus

  - note: "Buffer atomics lose their scope (llvm #213585)"
    cause:
      - scope:load with buffer, ...
      - scope:store with buffer, ...
      - scope:atomic with buffer, ...
      - writeback with buffer, ...
    targets: all
    test: litmus/buffer-flag.litmus

  - note: "Volatile update made a load (llvm #193562)"
    cause: wrong-code:lost-write with volatile, ...
    targets: all
    test: regressions/volatile-rmw-made-a-load.litmus

  - note: Buffer atomics are moved across their fences
    cause:
      - invalidate:load with buffer, ...
      - invalidate:dma with buffer, ...
      - wait:load with buffer, ...
      - wait:store with buffer, ...
      - wait:lds with buffer, ...
      - wait:dma with buffer, ...
      - wrong-code:order with buffer, ...
      - wrong-code:lost-load with buffer, ...
      - wrong-code:lost-write with buffer, ...
      - wrong-code:value with buffer, ...
    targets: all
    test: regressions/buffer-acquire-moved.litmus

  - note: "Scalar load after an acquire (llvm #219991)"
    cause:
      - invalidate:scalar-load with uniform, ...
      - wait:store with uniform, ...
      - wait:load with uniform, ...
      - wait:lds with uniform, ...
      - writeback with uniform, ...
      - wait:invalidate with uniform, ...
    targets: all
    test: litmus/uniform-load-after-acquire.litmus

  - note: "DMA counted on lgkmcnt (llvm #179305)"
    cause:
      - hazard:lds with dma, ...
      - hazard:flat with dma, ...
    targets: &dma [gfx900, gfx90a, gfx942, gfx1030, gfx1030+cumode]
    test: regressions/dma-counted-on-lgkm.litmus

  - note: DMA forgotten under alias metadata
    cause: wait:dma with form=alias-scopes, ...
    targets: *dma
    test: regressions/dma-lost-to-alias-metadata.litmus

  - note: DMA forgotten under GlobalISel
    cause: wait:dma with -global-isel, ...
    targets: *dma
    test: regressions/dma-lost-under-global-isel.litmus

  - note: DMA forgotten at a join
    cause: wait:dma with branch, ...
    targets: *dma
    test: regressions/dma-lost-at-join.litmus

  - note: DMA and a store to its source change places
    cause: wrong-code:order with dma, ...
    targets: *dma
    test: regressions/dma-passes-store.litmus

  - note: Release does not wait for a scalar load
    cause: wait:scalar-load with uniform, ...
    targets: [gfx1200, gfx1200+cumode, gfx1250]
    test: regressions/scalar-load-outlives-release.litmus

  - note: Release does not wait for a scalar load, when it leaves LDS out
    cause: wait:scalar-load with uniform, ...
    targets: all
    test: regressions/scalar-load-outlives-one-as-release.litmus

  - note: Workgroup release not passed on
    cause:
      - wait:store with relay, ...
      - wait:load with relay, ...
    targets: [gfx600, gfx700, gfx803, gfx900, gfx90a]
    test: litmus/workgroup-then-agent.litmus

  - note: Tagged fence does not wait for its flag
    cause:
      - wait:lds with tag, ...
      - wait:load with tag, ...
      - wait:store with tag, ...
    targets: [gfx600, gfx700, gfx803, gfx900, gfx90a, gfx942, gfx1030,
              gfx1030+cumode, gfx1100, gfx1100+cumode, gfx1150, gfx1150+cumode,
              gfx1200, gfx1200+cumode, gfx1250]
    test: regressions/tagged-fence-skips-its-flag.litmus

  - note: One-as ordering of LDS, through a flat pointer
    cause: wait:lds with one-as, flat, ...
    targets: [gfx700, gfx803, gfx900, gfx90a, gfx942, gfx1030, gfx1030+cumode,
              gfx1100, gfx1100+cumode, gfx1150, gfx1150+cumode, gfx1200,
              gfx1200+cumode, gfx1250]
    test: regressions/one-as-flat-lds.litmus

  - note: One-as ordering of LDS, against a DMA
    cause:
      - wait:lds with one-as, dma, ...
      - wait:dma with one-as, ...
    targets: *dma
    test: regressions/one-as-lds-then-dma.litmus

  - note: Narrow atomics can be replayed
    cause: wait:translation with ...
    targets: [gfx1250]
    test: regressions/narrow-atomic-replayed.litmus

  - note: Narrow atomics can be replayed, and so can one that reuses a register
    cause: wait:translation with ...
    targets: [gfx1250]
    test: designs/witnesses/overwrite-retires-xcnt.litmus

  - note: "Load reused across an acquire (llvm #208631)"
    cause: wrong-code:lost-load with ...
    targets: all
    test: regressions/load-reused-across-acquire.litmus

  - note: "Failure ordering of cmpxchg ignored (llvm #208631)"
    cause: wrong-code:value with loop, ...
    targets: all
    test: regressions/load-hoisted-over-failed-cmpxchg.litmus

  - note: Load sunk past a release fence
    cause:
      - wait:load with branch, ...
      - wait:lds with branch, ...
      - wrong-code:order with branch, ...
    targets: all
    test: regressions/load-sunk-past-release-fence.litmus

  - note: Value set while EXEC is 0
    cause:
      - wrong-code:value with form=call, -global-isel, ...
      - wrong-code:lost-load with form=call, -global-isel, ...
      - wrong-code:lost-write with form=call, -global-isel, ...
      - wrong-code:run with form=call, -global-isel, ...
    targets: [gfx700, gfx803, gfx900, gfx90a, gfx90a+tgsplit, gfx942,
              gfx942+tgsplit, gfx1030, gfx1030+cumode, gfx1100, gfx1100+cumode,
              gfx1150, gfx1150+cumode, gfx1200, gfx1200+cumode, gfx1250]
    test: regressions/value-set-with-exec-zero.litmus

  - note: Aperture read through a null pointer
    cause: wrong-code:run with flat, form=call, form=addrspacecast, ...
    targets: [gfx700, gfx803]
    test: regressions/aperture-from-null.litmus

  - note: Divergent value kept in a scalar register
    cause: wrong-code:value with branch, -global-isel, ...
    targets: all
    test: regressions/divergent-join-in-sgpr.litmus

  - note: Write-back before the acquire, through a global flag
    cause: wait:load with relay, ...
    targets: [gfx90a, gfx90a+tgsplit, gfx942, gfx942+tgsplit, gfx1200,
              gfx1200+cumode, gfx1250]
    test: regressions/writeback-before-acquire.litmus

  - note: Write-back before the acquire, through an LDS flag
    cause: wait:lds with relay, ...
    targets: [gfx90a, gfx942, gfx1200, gfx1200+cumode, gfx1250]
    test: designs/witnesses/acquire-wait-lds-before-writeback.litmus

  - note: Workgroup release not passed on, after a seq_cst store
    cause: wait:store with relay, ...
    targets: [gfx942]
    test: designs/witnesses/seq-cst-store-wait.litmus

  - note: Wider release does not wait for a DMA
    cause: wait:dma with tag, ...
    targets: [gfx90a, gfx942, gfx1030, gfx1030+cumode]
    test: designs/witnesses/dma-at-wider-release.litmus

  - note: "Invalidate not awaited (llvm #175865)"
    cause: [wait:invalidate, "wait:invalidate with ..."]
    targets: [gfx1250]
    test: litmus/message-passing.litmus

  - note: "Write-back does not wait for a store (llvm #175865)"
    cause: [wait:store, "wait:store with ..."]
    targets: [gfx1250]
    test: litmus/message-passing.litmus

  - note: Flat load overwritten by a sample or BVH read
    cause:
      - hazard:flat with flat, bvh, ...
      - hazard:flat with flat, sample, ...
    targets: [gfx1030, gfx1030+cumode, gfx1100, gfx1100+cumode, gfx1150,
              gfx1150+cumode]
    test: regressions/flat-load-then-bvh.litmus

  - note: Flat load overwritten by a sample, where global loads are flat
    cause: hazard:flat with sample, ...
    targets: [gfx700, gfx803]
    test: regressions/global-load-then-sample.litmus

  - note: Flat load overwritten by a sample
    cause: hazard:flat with flat, sample, ...
    targets: [gfx900]
    test: regressions/flat-load-then-sample.litmus

  - note: Scalar wait taken for xcnt
    cause:
      - hazard:source with branch, ...
      - hazard:source with loop, ...
    targets: [gfx1250]
    test: regressions/scalar-wait-taken-for-xcnt.litmus

  - note: Flat access to LDS counted as a younger load
    cause: hazard:flat with flat
    targets: [gfx700, gfx803]
    test: regressions/flat-lds-counted-as-younger.litmus

  - note: Forwarded store not passed on
    cause: scope:load with relay
    targets: [gfx1030, gfx1030+cumode, gfx1100+cumode, gfx1150+cumode]
    test: designs/witnesses/workgroup-load-bypass.litmus

  - note: Forwarded store not passed on, where a write-back would mend it
    cause: writeback with relay
    targets: [gfx1200, gfx1200+cumode]
    test: designs/witnesses/workgroup-load-bypass.litmus
