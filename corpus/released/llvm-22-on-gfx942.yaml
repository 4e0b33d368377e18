# The rules in force on gfx942.
format: 1
promises:
  - soft-wait-purity
pseudos:
  S_WAITCNT_lds_direct: # corpus/designs/llvm-22.yaml:38
    operands: []
    consumed: first-visit
    becomes:
      - retire dma
select:
  buffer-atomic: # corpus/designs/llvm-22.yaml:21
    when: {family: gfx942, ordering: unordered..seq_cst, pointer: buffer}
    before:
      - when:
          any:
            - {releases: true}
            - {ordering: seq_cst}
        steps: fence release
    becomes:
      - plain
    after:
      - when:
          any:
            - {acquires: true}
            - {ordering: seq_cst}
        steps: fence acquire
  scalar-load: # corpus/designs/llvm-22.yaml:31
    when: {family: gfx942, operation: load, ordering: plain, accesses: only-global, volatile: false, pointer: uniform, clobbered: false}
    becomes:
      - scalar
legalizer:
  gfx942-workgroup-bits: # corpus/designs/sound.yaml:28
    when: {family: gfx942, operation: load..store, ordering: monotonic..seq_cst, scope: workgroup, accesses: global}
    bits: sc0
  gfx942-agent-bits: # corpus/designs/sound.yaml:32
    when: {family: gfx942, operation: load..store, ordering: monotonic..seq_cst, scope: cluster..agent, accesses: global}
    bits: sc1
  gfx942-system-bits: # corpus/designs/sound.yaml:36
    when: {family: gfx942, operation: load..store, ordering: monotonic..seq_cst, scope: system, accesses: global}
    bits: sc0 sc1
  gfx942-system-rmw-bits: # corpus/designs/sound.yaml:40
    when: {family: gfx942, operation: atomicrmw..cmpxchg, scope: system, accesses: global}
    bits: sc1
  gfx942-agent-writeback: # corpus/designs/sound.yaml:119
    when: {family: gfx942, scope: cluster..agent, releases: true, orders: global}
    before:
      - buffer_wbl2 sc1
  gfx942-system-writeback: # corpus/designs/sound.yaml:123
    when: {family: gfx942, scope: system, releases: true, orders: global}
    before:
      - buffer_wbl2 sc0 sc1
  release-wait-global: # corpus/designs/sound.yaml:136
    when:
      family: gfx942
      any:
        - {scope: cluster..system, releases: true, orders: global}
        - {operation: load, ordering: seq_cst, scope: cluster..system, orders: global}
    before:
      - soft-wait vmcnt(0)
  release-wait-lds: # corpus/designs/sound.yaml:151
    when:
      family: gfx942
      any:
        - {scope: workgroup..system, releases: true, one-as: false, orders: local}
        - {operation: load, ordering: seq_cst, scope: workgroup..system, one-as: false, orders: local}
    before:
      - soft-wait lgkmcnt(0)
  dma-at-workgroup-release: # corpus/designs/sound.yaml:163
    when:
      family: gfx942
      any:
        - {scope: workgroup, releases: true, orders: local}
        - {operation: load, ordering: seq_cst, scope: workgroup, orders: local}
    before:
      - S_WAITCNT_lds_direct
  acquire-wait-load: # corpus/designs/sound.yaml:183
    when:
      family: gfx942
      any:
        - {scope: cluster..system, acquires: true, accesses: global, returns: true}
        - {operation: fence, scope: cluster..system, acquires: true, accesses: global}
    after:
      - soft-wait vmcnt(0)
  acquire-wait-store: # corpus/designs/sound.yaml:195
    when: {family: gfx942, scope: cluster..system, acquires: true, accesses: global, returns: false}
    after:
      - soft-wait vmcnt(0)
  acquire-wait-lds: # corpus/designs/sound.yaml:199
    when: {family: gfx942, scope: workgroup..system, acquires: true, one-as: false, accesses: local}
    after:
      - soft-wait lgkmcnt(0)
  gfx942-agent-invalidate: # corpus/designs/sound.yaml:244
    when: {family: gfx942, scope: cluster..agent, acquires: true, orders: global}
    after:
      - buffer_inv sc1
  gfx942-system-invalidate: # corpus/designs/sound.yaml:248
    when: {family: gfx942, scope: system, acquires: true, orders: global}
    after:
      - buffer_inv sc0 sc1
  volatile-gfx942-bits: # corpus/designs/sound.yaml:297
    when:
      family: gfx942
      any:
        - {operation: [load, dma], ordering: plain, accesses: global, volatile: true}
        - {operation: store, ordering: plain, accesses: global, volatile: true}
    bits: sc0 sc1
  volatile-load-wait: # corpus/designs/sound.yaml:307
    when: {family: gfx942, operation: [load, dma], ordering: plain, accesses: global, volatile: true}
    after:
      - soft-wait vmcnt(0)
  volatile-store-wait: # corpus/designs/sound.yaml:310
    when: {family: gfx942, operation: store, ordering: plain, accesses: global, volatile: true}
    after:
      - soft-wait vmcnt(0)
  nontemporal-gfx942: # corpus/designs/sound.yaml:331
    when: {family: gfx942, operation: [load, store, dma], instruction: buffer..scratch, ordering: plain, accesses: global, volatile: false, nontemporal: true}
    bits: nt
waitcnt:
  soft-waits:
    consumed: first-visit
  flush-before-loops: true
  overwrite-retires-xcnt: true
  overwrite-ignores-flat: true
  join-dmas-by-position: true
  wait-for-loads-before:
  counters:
    global-dma: [vmcnt, lgkmcnt]
    buffer-dma: [vmcnt]
  rules:
    own-dma: # corpus/designs/sound.yaml:365
      when: {family: gfx942, operation: load..cmpxchg, accesses: local}
      before:
        - retire aliasing-dma
