format: 1
description: "LLVM #199489. An atomic or a fence with the tag av(none) keeps its waits
  and its own cache bits, and loses its write-backs and invalidates."
extends: sound

legalizer:
  av-none:
    when: {av-none: true}
    overrides:
      - gfx*-agent-writeback
      - gfx*-system-writeback
      - gfx6-invalidate
      - gfx7-invalidate
      - gfx*-invalidate-l?
      - gfx942-*-invalidate
      - gfx12-*-invalidate
  # Not in the change. `sound` spares gfx942 this wait only because a later agent
  # release writes back the other wave's stores, and a tagged one does not:
  # corpus/designs/probes/tagged-relay.litmus
  release-wait-transitive:
    when: {family: gfx6..gfx942, mode: cu, releases: true, orders: global,
           scope: workgroup}
